// What `driftscope suggest` prints.

import { plural } from '../model/format.ts';
import { SIDES } from '../model/sides.ts';
import { type ChangeKind, isChangeOfForm, type Suggestion, type Suggestions } from '../model/suggestion.ts';
import { code } from '../present/display/sentence.ts';
import {
  changeParts,
  tablesOf,
  wordEvidence,
  wordReason,
  wordRemainder,
  wordScope,
} from '../present/words/suggestions.ts';
import { type Block, grid, type Line, list, paragraph, section } from './document.ts';
import { markdownOutline } from './markdown.ts';

export type SuggestReport = Suggestions & {
  readonly accepted: readonly ChangeKind[];
  /** The config, if the suggestions were saved in it. */
  readonly savedIn?: string;
};

const toAccept = ({ kinds }: Suggestion) => kinds.filter((kind) => !isChangeOfForm({ kinds: [kind] }));

function suggestionGrid(suggestions: readonly Suggestion[], withKinds: boolean): Block[] {
  const rows = suggestions.map((suggestion) => {
    const { subject, setting } = changeParts(suggestion.change);
    const scope = wordScope({ tables: tablesOf(suggestion), everywhere: suggestion.everywhere });
    return [scope, subject, setting, wordEvidence(suggestion), withKinds ? toAccept(suggestion).join(',') : ''];
  });
  return grid(['Where', 'What', 'Setting', 'Evidence', 'Accept as'], rows);
}

function outline({ suggestions, accepted, savedIn, tables, left, unpaired, failures }: SuggestReport) {
  const saved = suggestions.filter((each) => isChangeOfForm(each, accepted));
  const offered = suggestions.filter((each) => !saved.includes(each));
  const isLate = suggestions.some(({ kinds }) => kinds.includes('until'));
  const saving: Line = savedIn === undefined ? [code('--write'), ' saves these.'] : ['Saved in ', code(savedIn), '.'];
  const accepting = `--write --accept ${[...new Set(offered.flatMap(toAccept))].join(',')}`;
  const blocks = [
    ...(saved.length ? section(['Changes of form'], [...suggestionGrid(saved, false), paragraph(...saving)]) : []),
    ...(offered.length
      ? section(
          ['Yours to decide'],
          [
            ...suggestionGrid(offered, true),
            paragraph('These may be faults. Save those that are intended with ', code(accepting), '.'),
          ],
        )
      : []),
    ...(isLate
      ? [
          paragraph(
            'While a side is a load behind, pass ',
            code('--until common'),
            ' to ',
            code('run'),
            '. It needs the ',
            code('date_col'),
            ' that ',
            code('--accept until'),
            ' saves.',
          ),
        ]
      : []),
    ...section(
      ['What would be left'],
      grid(
        ['Table', 'Column', 'Differs'],
        left.map((each) => [each.table, each.column ?? '', wordRemainder(each)]),
      ),
    ),
    ...section(
      ['Not compared'],
      list([
        ...SIDES.flatMap((side) => unpaired[side].map((name): Line => [code(name), `: only the ${side} side has it`])),
        ...failures.map(({ table, error }): Line => [code(table), ': ', error]),
      ]),
    ),
  ];
  const found = suggestions.length ? plural(suggestions.length, 'suggestion') : 'Nothing to suggest';
  return { title: [`${found} for ${plural(tables, 'table')}`], blocks };
}

function json({ suggestions, accepted, savedIn, ...rest }: SuggestReport): string {
  const entries = suggestions.map((each) => ({
    kinds: each.kinds,
    change: each.change,
    in_defaults: each.everywhere,
    saved: savedIn !== undefined && isChangeOfForm(each, accepted),
    reason: wordReason(each),
    evidence: wordEvidence(each),
    tables: each.proposals.map(({ table, change, grounds }) => ({
      name: table,
      change,
      ...('before' in grounds && {
        rows_before: grounds.before.rows,
        rows_after: grounds.after.rows,
        estimated: grounds.before.estimated || grounds.after.estimated,
      }),
    })),
  }));
  const left = rest.left.map(({ table, column, rows }) => ({ table, column, ...rows }));
  return JSON.stringify(
    { version: 1, suggestions: entries, left, unpaired: rest.unpaired, failures: rest.failures },
    null,
    2,
  );
}

export async function renderSuggestions(report: SuggestReport, format: 'md' | 'json'): Promise<string> {
  return format === 'json' ? json(report) : markdownOutline(outline(report));
}
