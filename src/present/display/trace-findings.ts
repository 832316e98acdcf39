import { formatCount, plural } from '../../model/format.ts';
import type { Bisection, FaultyStep, SqlPlace, Trace, TraceRoot, TraceStep } from '../../model/trace.ts';
import { faultyColumns } from '../../model/verdicts.ts';
import { formatCost } from './cost.ts';
import { oddNames } from './odd-names.ts';
import { code, nameList, prose, type Sentence, someOf, strong } from './sentence.ts';
import { findings } from './table-findings.ts';

const MOST_NAMES = 10;
const MOST_CHANGES = 5;

const CLEARED: Record<NonNullable<TraceStep['cleared']>, string> = {
  unrelated: 'nothing that is traced depends on what differs',
  too_small: 'it differs too little to account for what is traced',
  waived: 'its difference is waived',
};

export function rootHeadline({ table }: TraceRoot): Sentence {
  return [code(table), ' is the first to diverge'];
}

export function traceHeadline({ target, column, roots }: Trace): Sentence {
  const table = code(column === undefined ? target.table : `${target.table}.${column}`);
  const [first] = roots;
  const starts = nameList(roots.map((root) => root.table));
  if (target.state === 'agrees') return [table, ' agrees'];
  if (!first) return [table, ' could not be compared'];
  if (target.state !== 'diverges') return [table, ' could not be compared; upstream, divergence starts at ', ...starts];
  return roots.every(({ id }) => id === target.id)
    ? rootHeadline(first)
    : [table, ' diverges, starting at ', ...starts];
}

function parentsRemark({ id, unverified, inside }: TraceRoot, { steps }: Trace): Sentence {
  if (unverified.length > 0 && inside?.step)
    return ['Searched with it: ', ...nameList(unverified.map(({ table }) => table)), '.'];
  if (unverified.length > 0) {
    const unknown = unverified.flatMap(({ table, state, reason }, index) => [
      index > 0 ? ', ' : '',
      code(table),
      ` (${state === 'error' ? 'failed' : reason})`,
    ]);
    return [strong('Unchecked'), ': the fault may also be in ', ...unknown, '.'];
  }
  const parents = steps.find((step) => step.id === id)?.parents ?? [];
  if (parents.length === 0) return ['It has no parents: the data differs before any model reads it.'];
  const own = steps.filter((step) => parents.includes(step.id));
  if (own.every(({ state }) => state === 'agrees')) return ['Its parents agree.'];
  const unused = own.filter(({ state }) => state === 'not_compared').map(({ table }) => table);
  const skipped =
    unused.length > 0
      ? [' Not compared, since what differs is not made from them: ', ...nameList(unused, MOST_NAMES), '.']
      : [];
  return ['Its parents do not account for it.', ...skipped];
}

/** Which differences are the root's own, where it has others too. */
function ownRemark({ result, columns, inRows }: TraceRoot): Sentence[] {
  if (faultyColumns(result).every(({ name }) => columns.includes(name))) return [];
  const rows = inRows ? [columns.length > 0 ? 'its rows, ' : 'its rows'] : [];
  return [[strong('Starts here'), ': ', ...rows, ...nameList(columns, MOST_NAMES), '.']];
}

function clearedRemark({ table, result, cleared }: TraceStep): Sentence[] {
  if (!result || !cleared) return [];
  const names = faultyColumns(result).map(({ name }) => name);
  const what = names.length > 0 ? nameList(names, MOST_NAMES) : ['its rows'];
  return [[strong('Not to blame'), ': ', code(table), ' differs in ', ...what, `, but ${CLEARED[cleared]}.`]];
}

/** What lies above a root, and what below. */
export function rootRemarks(root: TraceRoot, trace: Trace): Sentence[] {
  const { explains, downstream, cleared } = root;
  const remarks = [
    ...stepRemarks(root),
    ...ownRemark(root),
    parentsRemark(root, trace),
    ...cleared.flatMap(clearedRemark),
  ];
  if (explains.length > 0) remarks.push([strong('Explains'), ': ', ...nameList(explains)]);
  if (downstream.length > 0) remarks.push(['Also downstream, not compared: ', ...nameList(downstream)]);
  return remarks;
}

/** The models that were followed by table and not by column. */
export function unreadRemarks({ steps }: Trace): Sentence[] {
  return steps.flatMap(({ table, unread }) =>
    unread ? [[strong('Table lineage'), ' is used for ', code(table), ', since ', ...prose(unread), '.']] : [],
  );
}

export const NO_SUCH_SQL = 'Nothing here matches the other side.';

export function stepHeadline({ name, column, new: place, result }: FaultyStep): Sentence {
  const { verdict, types } = result.columns.find((each) => each.name === column) ?? {};
  const change =
    verdict === 'missing' ? ` is only on the ${types?.old ? 'old' : 'new'} side from` : ' starts to diverge in';
  const what = column === undefined ? ['Rows start to diverge in'] : [code(column), change];
  return [...what, ' step ', code(name), ', at ', code(placeText(place))];
}

/** What else may be wrong in a root whose step was found. */
function stepRemarks({ inside, columns }: TraceRoot): Sentence[] {
  if (!inside?.step) return [];
  const changed = inside.step.alsoChanged.map((place) => [code(placeText(place)), ' ', code(inOneLine(place))]);
  return [
    ...(changed.length > 0
      ? [[strong('Also changed'), ' on the way to the step: ', ...someOf(changed, MOST_CHANGES)]]
      : []),
    ...(columns.length > 1 ? [prose('The step is that of one column. `--column` follows another.')] : []),
  ];
}

export const inOneLine = ({ code: sql }: SqlPlace) => sql.replace(/\s+/g, ' ');

/** None if no cut was run. */
export function bisectionCost({ cuts }: Bisection): string | undefined {
  const costs = cuts.flatMap(({ cost }) => cost ?? []);
  if (costs.length === 0) return undefined;
  return `Ran ${formatCount(costs.length)} of ${plural(cuts.length, 'cut')}: ${formatCost(costs)}.`;
}

export function stepFindings({ reason, result }: TraceStep): Sentence {
  return result
    ? [findings(result), ...(result.error ? prose(`: ${result.error}`, oddNames(result)) : [])]
    : prose(reason ?? '');
}

export function placeText({ file, line }: SqlPlace): string {
  return `${file}:${line}`;
}
