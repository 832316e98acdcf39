// Whether a CSV file's first line holds names or a row. Taken for names, a row would escape the comparison.
import { momentReadings } from './moments.ts';

export type FirstLine = 'names' | 'data' | 'unclear';

type Kind = 'missing' | 'number' | 'moment' | 'other value' | 'word';

const MISSING = /^(null|none|nan?|n\/a|\\N|-|)$/i;
const NUMBER = /^[-+]?\p{Sc}?(\d[\d.,'’\s]*|[.,]\d+)(e[-+]?\d+)?\s?[%\p{Sc}]?$|^[-+]?inf(inity)?$/iu;
const OTHER_VALUE = /^(true|false|\d\d?:\d\d[\d:.]*|[0-9a-f]{8}-?([0-9a-f]{4}-?){3}[0-9a-f]{12}|\S+@\S+\.\w+)$/i;
const YEAR = /^(19|20)\d\d$/;

function kindOf(cell: string): Kind {
  if (MISSING.test(cell)) return 'missing';
  if (/^\d\d?([-/])\d\d?\1\d\d$/.test(cell) || momentReadings([cell]).length > 0) return 'moment';
  if (NUMBER.test(cell)) return 'number';
  return OTHER_VALUE.test(cell) ? 'other value' : 'word';
}

type Column = { readonly top: string; readonly kind: Kind; readonly below: readonly string[] };

const isValue = (kind: Kind) => kind !== 'word' && kind !== 'missing';

/** A word above values, or a date above numbers as in a pivot table. */
function standsOut({ kind, below }: Column): boolean {
  const kinds = below.map(kindOf).filter((each) => each !== 'missing');
  if (kinds.length === 0) return false;
  return kind === 'word' ? kinds.every(isValue) : kind === 'moment' && kinds.every((each) => each === 'number');
}

/** Evenly spaced years above figures that are not years, as in `country,2023,2024`. */
function areYearHeadings(columns: readonly Column[]): boolean {
  const steps = columns.slice(1).map(({ top }, index) => Number(top) - Number(columns[index]?.top));
  return (
    columns.every(
      ({ top, below }) => YEAR.test(top) && !(below.length > 0 && below.every((cell) => YEAR.test(cell))),
    ) && steps.every((step) => step === steps[0] && step !== 0 && Math.abs(step) <= 10)
  );
}

/** `unclear` is a line of words above words, which is taken for names. */
export function judgeFirstLine(line: readonly string[], records: readonly (readonly string[])[]): FirstLine {
  // Files that were joined end to end repeat their header.
  const rows = records.map((cells) => cells.map((cell) => cell.trim())).filter((cells) => cells.join() !== line.join());
  const columns = line.map((top, index) => ({
    top,
    kind: kindOf(top),
    below: rows.map((cells) => cells[index] ?? ''),
  }));
  const values = columns.filter(({ kind }) => isValue(kind));
  const standing = columns.filter(standsOut);
  if (standing.some(({ kind }) => kind === 'word')) return 'names';
  if (values.length === 0) {
    const recurs = ({ top, kind, below }: Column) => kind === 'word' && below.filter((cell) => cell === top).length > 1;
    return columns.some(recurs) ? 'data' : 'unclear';
  }
  const isPivot =
    values.every((column) => standing.includes(column)) || (values.length < columns.length && areYearHeadings(values));
  return isPivot ? 'names' : 'data';
}
