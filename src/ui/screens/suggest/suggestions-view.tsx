import { plural } from '../../../model/format.ts';
import { SIDES } from '../../../model/sides.ts';
import { isChangeOfForm, type Suggestion, type Suggestions } from '../../../model/suggestion.ts';
import {
  changeParts,
  tablesOf,
  wordChange,
  wordEvidence,
  wordGrounds,
  wordReason,
  wordRemainder,
  wordScope,
} from '../../../present/words/suggestions.ts';
import type { Fields } from '../../components/fields.ts';
import { Below, WithDetail } from '../../components/layout/split.tsx';
import { List } from '../../components/list.tsx';
import { Section } from '../../components/remarks.tsx';
import { Dim, Line, Paragraph, Span, Spread } from '../../components/text.tsx';
import type { ListState } from '../../hooks/use-list.ts';
import { useRoom } from '../../hooks/use-room.ts';
import { widest } from '../../text/width.ts';

const WIDEST = 28;

const scopeOf = (each: Suggestion) => wordScope({ tables: tablesOf(each), everywhere: each.everywhere });

function fieldsFor(
  { suggestions, tables }: Suggestions,
  isAccepted: (each: Suggestion) => boolean,
): Fields<Suggestion> {
  const field = (title: string, text: (each: Suggestion) => string) => ({
    title,
    width: Math.min(WIDEST, widest(suggestions.map(text))),
    cell: text,
  });
  const mark = (each: Suggestion) => {
    if (isAccepted(each)) return <Span tone="good">✓</Span>;
    return !isChangeOfForm(each) && <Span tone="warn">?</Span>;
  };
  return [
    { title: '', width: 1, cell: mark },
    tables > 1 && field('WHERE', scopeOf),
    field('WHAT', ({ change }) => changeParts(change).subject),
    field('SETTING', ({ change }) => changeParts(change).setting),
    { title: 'EVIDENCE', width: 18, grow: true, cell: (each) => <Dim>{wordEvidence(each)}</Dim> },
  ];
}

function Reason({ suggestion, lines }: { readonly suggestion: Suggestion; readonly lines?: number }) {
  const caution = isChangeOfForm(suggestion) ? '' : ' Accept it only if that is intended.';
  return (
    <Paragraph tone={caution ? 'warn' : undefined} lines={lines}>
      {wordReason(suggestion) + caution}
    </Paragraph>
  );
}

function Detail({ suggestion, found }: { readonly suggestion: Suggestion | undefined; readonly found: Suggestions }) {
  const most = Math.max(1, Math.floor(useRoom().height / 2) - 4);
  const proposals = suggestion?.proposals ?? [];
  const more = (count: number) => count > most && <Line tone="dim">{`and ${count - most} more`}</Line>;
  const placeOf = (table: string, column?: string) =>
    [found.tables > 1 && table, column].filter(Boolean).join('.') || table;
  return (
    <>
      {suggestion && <Reason suggestion={suggestion} />}
      {suggestion && (
        <Section title="Evidence">
          {proposals.slice(0, most).map(({ table, change, grounds }, index) => (
            <Spread
              key={index}
              right={<Dim>{change.kind === 'key' ? changeParts(change).setting : wordGrounds(change, [grounds])}</Dim>}
            >
              {placeOf(table, 'column' in change ? change.column : undefined)}
            </Spread>
          ))}
          {more(proposals.length)}
        </Section>
      )}
      <Section title="Left after all suggestions">
        {found.left.slice(0, most).map((each, index) => (
          <Spread key={index} right={<Span tone="bad">{wordRemainder(each)}</Span>}>
            {placeOf(each.table, each.column)}
          </Spread>
        ))}
        {more(found.left.length)}
        {found.left.length === 0 && <Line tone="good">No difference.</Line>}
      </Section>
    </>
  );
}

function notCompared({ unpaired, failures: [failure, ...others] }: Suggestions): string[] {
  return [
    ...SIDES.flatMap((side) =>
      unpaired[side].length ? `Only the ${side} side has ${unpaired[side].join(', ')}.` : [],
    ),
    ...(failure
      ? [`${others.length ? `${plural(others.length + 1, 'table')} failed. ` : ''}${failure.table}: ${failure.error}`]
      : []),
  ];
}

type Props = {
  readonly found: Suggestions;
  readonly list: ListState<Suggestion>;
  readonly isAccepted: (each: Suggestion) => boolean;
};

export function SuggestionsView({ found, list, isAccepted }: Props) {
  const { selected } = list;
  const warnings = notCompared(found);
  const brief = selected && (
    <>
      <Reason suggestion={selected} lines={2} />
      <Line tone="dim">{wordEvidence(selected)}</Line>
    </>
  );
  const empty = found.left.length > 0 ? 'No harmless change explains what differs.' : 'There is nothing to suggest.';
  return (
    <Below
      content={warnings.map((text) => (
        <Line key={text} tone="warn">
          {text}
        </Line>
      ))}
      lines={warnings.length}
    >
      <WithDetail
        share={0.68}
        title={selected && wordChange(selected.change)}
        detail={<Detail suggestion={selected} found={found} />}
        brief={brief}
        briefLines={3}
      >
        <List title="Suggestions" list={list} fields={fieldsFor(found, isAccepted)} empty={empty} />
      </WithDetail>
    </Below>
  );
}
