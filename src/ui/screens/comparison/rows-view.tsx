import { useMemo } from 'react';
import type { ListedRow, RowList, Subject } from '../../../model/drill.ts';
import { clip, formatCount, formatEstimate, plural } from '../../../model/format.ts';
import type { TableResult } from '../../../model/result.ts';
import { SIDES } from '../../../model/sides.ts';
import { valueText } from '../../../present/display/clip.ts';
import { FIELD_GAP, type Field, type Fields } from '../../components/fields.ts';
import { usePaneRoom } from '../../components/layout/pane.tsx';
import { Above, WithDetail } from '../../components/layout/split.tsx';
import { List } from '../../components/list.tsx';
import { Labelled, Remarks, Section } from '../../components/remarks.tsx';
import { accountRemarks, causeRemarks, segmentRemarks } from '../../components/results/remarks.ts';
import { Marked, NamedValues, Pair } from '../../components/results/values.tsx';
import { Dim, Line, Paragraph, Span } from '../../components/text.tsx';
import type { ListState } from '../../hooks/use-list.ts';
import { useRoom } from '../../hooks/use-room.ts';
import { keyText, splitPair } from '../../text/values.ts';
import { widest } from '../../text/width.ts';
import { subjectText } from './subject.ts';

const MEASURED_ROWS = 200;
const WIDEST_CONTEXT = 19;
const KEPT_CONTEXT = 2;
const NARROWEST_VALUE = 9;
const WIDEST_GAP = 12;

type Props = {
  readonly result: TableResult;
  readonly subject: Subject;
  readonly listed: RowList;
  readonly list: ListState<ListedRow>;
  /** How many rows an export that is under way has written. */
  readonly written: number | undefined;
};

const valuesOf = (row: ListedRow) => ({ old: row.old ?? null, new: row.new ?? null });
const contextText = ({ context }: ListedRow, index: number) =>
  context[index] === undefined ? '' : valueText(context[index]);

function fieldsFor(
  { rows, context }: RowList,
  subject: Subject,
  keyColumns: readonly string[],
  width: number,
): Fields<ListedRow> {
  const measured = rows.slice(0, MEASURED_ROWS);
  const widthOf = (text: (row: ListedRow) => string, most = Math.floor(width / 3)) =>
    Math.min(most, widest(measured.map(text)));
  const title = keyColumns.join(', ');
  const keyWidth = Math.max(
    widthOf(({ key }) => keyText(key)),
    Math.min(title.length, width >> 3),
  );
  const key: Field<ListedRow> = { title: clip(title, keyWidth), width: keyWidth, cell: (row) => keyText(row.key) };
  const places = context.map(
    (name, index): Field<ListedRow> => ({
      title: clip(name, WIDEST_CONTEXT),
      width: widthOf((row) => contextText(row, index), WIDEST_CONTEXT),
      drop: index + 2,
      cell: (row) => contextText(row, index),
    }),
  );
  if ('keys' in subject) {
    const copies = SIDES.map(
      (side): Field<ListedRow> => ({
        title: `ROWS IN ${side.toUpperCase()}`,
        width: 11,
        align: 'right',
        cell: (row) => formatCount(row.copies[side]),
      }),
    );
    return [key, ...places, ...copies];
  }
  const gapWidth = widthOf(({ gap = '' }) => gap, Math.max(WIDEST_GAP, width >> 3));
  // The values give way to the first of the context, since they also stand whole under the list or beside it.
  const forContext = places
    .slice(0, KEPT_CONTEXT)
    .reduce((sum, place) => sum + Math.max(place.width, place.title.length) + FIELD_GAP, 0);
  const room = Math.max(NARROWEST_VALUE, (width - keyWidth - gapWidth - forContext - 4 * FIELD_GAP) >> 1);
  const valueWidth = Math.max(...SIDES.map((side) => widthOf((row) => valueText(valuesOf(row)[side]), room)));
  return [
    key,
    ...places,
    ...SIDES.map(
      (side): Field<ListedRow> => ({
        title: side.toUpperCase(),
        width: valueWidth,
        cell: (row) => <Marked parts={splitPair(valuesOf(row), valueWidth)[side]} />,
      }),
    ),
    gapWidth > 0 && { title: 'GAP', width: gapWidth, align: 'right', drop: 1, cell: ({ gap }) => gap },
  ];
}

function RowTable({ result, subject, listed, list }: Props) {
  const { width } = usePaneRoom();
  const keyColumns = result.key?.columns;
  const fields = useMemo(
    () => fieldsFor(listed, subject, keyColumns ?? [], width),
    [listed, subject, keyColumns, width],
  );
  return <List title="Rows" list={list} fields={fields} empty="No row could be listed." />;
}

function Heading({ result, subject, listed: { rows, total, sampled }, written }: Props) {
  const counted = 'column' in subject ? result.columns.find(({ name }) => name === subject.column) : result.key;
  const extent = sampled
    ? `a sample: ${formatCount(rows.length)} of ${formatEstimate(total, Boolean(counted?.estimated))}`
    : `all ${formatCount(total)}`;
  const order = rows.some(({ gap }) => gap !== undefined) ? ', largest gap first' : '';
  return (
    <>
      <Line>
        <Span tone="strong">The {subjectText(subject)}</Span> <Dim>{`(${extent}${order})`}</Dim>
      </Line>
      {written !== undefined && <Line tone="warn">Exporting: {plural(written, 'row')} so far...</Line>}
    </>
  );
}

/** The row under the cursor, and what is known of all such rows. */
function RowPreview({ result, subject, listed, row }: Props & { readonly row: ListedRow }) {
  const { width } = useRoom();
  const names = [...(result.key?.columns ?? []), ...listed.context];
  const margin = Math.min(width >> 1, widest(names) + 2);
  const found =
    'column' in subject
      ? result.columns.find(({ name }) => name === subject.column)
      : { causes: result.causes, segments: result.key?.findings[subject.keys]?.segments ?? [] };
  return (
    <>
      {[...row.key, ...row.context].map((value, index) => (
        <Labelled key={index} label={<Dim>{names[index]}</Dim>} margin={margin}>
          <Paragraph tone={index < row.key.length ? 'strong' : undefined} lines={2}>
            {valueText(value)}
          </Paragraph>
        </Labelled>
      ))}
      {'column' in subject ? (
        <Section title={subject.column} note={row.gap && `gap ${row.gap}`}>
          <Pair values={valuesOf(row)} />
        </Section>
      ) : (
        <Section>
          <Line>{SIDES.map((side) => `${plural(row.copies[side], 'row')} in ${side}`).join(' · ')}</Line>
        </Section>
      )}
      <Section>
        {found && (
          <Remarks
            remarks={
              'verdict' in found
                ? accountRemarks(found)
                : [...causeRemarks(found.causes), ...segmentRemarks(found.segments)]
            }
          />
        )}
      </Section>
    </>
  );
}

export function RowsView(props: Props) {
  const { subject, listed, list, written } = props;
  const row = list.selected;
  const brief = row && (
    <>
      <Line>
        <NamedValues names={listed.context} values={row.context} />
      </Line>
      {'column' in subject ? (
        <Pair values={valuesOf(row)} />
      ) : (
        <Line>
          <NamedValues names={props.result.key?.columns ?? []} values={row.key} />
        </Line>
      )}
    </>
  );
  return (
    <WithDetail
      share={0.62}
      title={row && keyText(row.key)}
      detail={row && <RowPreview {...props} row={row} />}
      brief={brief}
      briefLines={Number(listed.context.length > 0) + ('column' in subject ? 3 : 1)}
    >
      <Above title={props.result.name} content={<Heading {...props} />} lines={written === undefined ? 1 : 2}>
        <RowTable {...props} />
      </Above>
    </WithDetail>
  );
}
