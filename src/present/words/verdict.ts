// What a column's verdict means and rests on. It never says how the rows were found.
import type { ColumnFacts, SharedKeysBasis } from '../../model/facts.ts';
import { writeFigure } from '../../model/figure.ts';
import { formatCount, formatGap, formatShare, plural } from '../../model/format.ts';
import { NO_ROWS } from './notes.ts';

export function wordVerdict(column: ColumnFacts): string {
  const { basis, types } = column;
  switch (basis.kind) {
    case 'shared_keys':
      return onSharedKeys(column, basis);
    case 'one_sided':
      return `It is on the ${types.old === null ? 'new' : 'old'} side only.`;
    case 'incomparable_types':
      return `Its types cannot be compared: ${types.old} on the old side and ${types.new} on the new. Cast one side with an SQL expression in the config.`;
    case 'refused':
      return `${basis.side ? `The ${basis.side} side could not read it: ` : ''}${basis.problem.message}`;
    case 'hidden':
      return 'Run without --mask to see why.';
  }
}

/** A masked column has no gaps. */
const by = (gap: number | undefined) => (gap === undefined ? '' : ` by ${formatGap(gap)}`);

const OFF_MAPPING = 'off the one-to-one mapping of old to new values';

function onSharedKeys(column: ColumnFacts, basis: SharedKeysBasis): string {
  const { verdict, differing_rows: count, estimated, sum_gap, trimmed_gap } = column;
  const { matched, sameRows, coverage } = basis;
  const shared = writeFigure(plural(matched, 'shared key'), basis.estimated);
  const some = `${estimated ? 'about ' : ''}${formatCount(count)} of ${shared} (${formatShare(count / matched)})`;
  const every = matched === 1 ? 'the one shared key' : `${estimated ? 'about ' : ''}all ${shared}`;
  const [one, many] = basis.relabelled ? [`is ${OFF_MAPPING}`, `are ${OFF_MAPPING}`] : ['differs', 'differ'];
  const differ = `${count === matched ? every : some} ${count === 1 ? one : many}`;
  const sample = `a ${coverage === undefined ? '' : `${formatShare(coverage)} `}sample of the ${shared}`;
  const checked = (coverage === undefined ? estimated : coverage < 1) ? sample : `all ${shared}`;
  if (matched === 0 && sameRows) return NO_ROWS;
  switch (verdict) {
    case 'equal':
      return basis.relabelled
        ? `Old and new values follow a one-to-one mapping in ${checked}.`
        : `The values are equal in ${checked}.`;
    case 'rounding':
      return `The values agree within tolerance in ${checked}.`;
    case 'tails': {
      // Masked facts do not tell whether it agrees as it stands, and the longer form is true either way.
      const once = basis.trimmedSumDiffers === false ? '' : ' once their rows are left out on both sides';
      return `A few outliers move the sum${by(sum_gap)} while the trimmed sum agrees${once}; ${count ? differ : 'they are in rows that only one side has'}.`;
    }
    case 'cardinality':
      return `The sum is off${by(sum_gap)} only because rows were added or lost${matched ? `: the values agree in ${checked}` : ''}.`;
    case 'systemic':
      return `The trimmed sum is off${by(trimmed_gap)}${sameRows ? ', so outliers are not the cause' : ', counting rows that only one side has'}; ${differ}.`;
    case 'values':
      return `${differ.replace(/^./, (letter) => letter.toUpperCase())}${basis.hasTotals ? ', though no total shows it' : ''}.`;
    default:
      return `No key ${basis.estimated ? 'in a sample ' : ''}is shared, so no value could be compared.`;
  }
}
