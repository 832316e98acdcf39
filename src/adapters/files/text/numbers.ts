import { castTo, fitsAll, printsBack, type Reading } from './reading.ts';

export type Separator = '.' | ',';

const PLAIN = '(?:0|[1-9]\\d*)';
const EXPONENT = '[eE](?:[-+]?(?:[0-2]?\\d{1,2}|30[0-8])|-3[01]\\d|-32[0-4])';
const NON_FINITE = 'NaN|nan|[-+]?(?:[Ii]nf|Infinity)';
/** A whole number that a DOUBLE may not hold is an id, and as a fraction it would be compared with tolerance. */
const LONG_ID = '^-?\\d{15,}[1-9]0*$';
/** More digits than a printed DOUBLE has, or too many before the separator to be sure of the cents. */
const BEYOND_DOUBLE = '[1-9](?:\\D?\\d){16}\\D?\\d*[1-9](?:0*$|0*[eE])|^-?(?:\\d[ .,]?){13}\\d+[.,]\\d*[1-9]';

/** How a file writes numbers: the patterns of a whole part and a separator, and SQL that makes a cell plain. */
type Style = { readonly whole: string; readonly mark: Separator; readonly plain: (text: string) => string };

const UNGROUPED: Style = { whole: PLAIN, mark: '.', plain: (text) => text };

function localStyle(mark: Separator): Style {
  const group = `[${mark === '.' ? ',' : '.'} \u00a0\u202f'’]`;
  return {
    whole: `(?:${PLAIN}|[1-9]\\d{0,2}(?:${group}\\d{3})+)`,
    mark,
    plain: (text) => `replace(regexp_replace(${text}, '${group.replace("'", "''")}', '', 'g'), ',', '.')`,
  };
}

function integers(): Reading[] {
  // pandas writes the integers of a column that has NULLs as 12.0.
  const upTo = (digits: number) => `-?(?:0|[1-9]\\d{0,${digits - 1}})(?:\\.0)?`;
  return [
    { type: 'BIGINT', pattern: upTo(19), value: castTo('BIGINT'), shortcut: printsBack('BIGINT') },
    { type: 'DECIMAL(38,0)', pattern: upTo(38), value: castTo('DECIMAL(38,0)') },
  ];
}

function isBigint(cell: string): boolean {
  if (cell.length < 19 || !/^-?\d+(\.0)?$/.test(cell)) return true;
  const value = BigInt(cell.replace('.0', ''));
  return BigInt.asIntN(64, value) === value;
}

/** An ordinary fraction of at most 17 digits. */
function isShortFraction(text: string): string {
  return `strlen(${text}) <= 18 AND regexp_full_match(${text}, '-?(?:0|[1-9]\\d{0,11})\\.\\d+')`;
}

function fractions(style: Style, cells: readonly string[]): Reading[] {
  const { whole, mark, plain } = style;
  const fast = style === UNGROUPED;
  const digits = cells.map((cell) => cell.split(mark).map((part) => part.replace(/\D/g, '').length));
  const scale = Math.max(0, ...digits.map(([, after = 0]) => after));
  const before = Math.max(1, ...digits.map(([count = 0]) => count));

  const decimal = (places: string): Reading[] => {
    if (before + scale > 38) return [];
    const precision = before + scale <= 18 ? 18 : 38;
    const type = `DECIMAL(${precision},${scale})`;
    const veto = `${LONG_ID}|^-?(?:\\d[^\\d${mark}]?){${precision - scale}}\\d`;
    const value = (text: string) => castTo(type)(plain(text));
    return [{ type, pattern: `-?${whole}${places}`, veto, value, shortcut: fast ? printsBack(type) : undefined }];
  };
  const double: Reading = {
    type: 'DOUBLE',
    pattern: `-?(?:${whole}(?:[${mark}]\\d{1,60})?|[${mark}]\\d{1,60}|\\d(?:[${mark}]\\d{1,60})?${EXPONENT})|${NON_FINITE}`,
    veto: `${LONG_ID}|${BEYOND_DOUBLE}`,
    value: (text) => castTo('DOUBLE')(plain(text)),
    shortcut: fast ? isShortFraction : undefined,
  };
  // Always the same six or more places: an exported DECIMAL, which is owed the allowance for its rounding.
  const padded = scale >= 6 && (cells.length >= 20 || cells.some((cell) => cell.endsWith('0')));
  const grouped: Reading = { type: 'BIGINT', pattern: `-?${whole}`, value: (text) => castTo('BIGINT')(plain(text)) };
  return [
    ...(!fast && before <= 18 ? [grouped] : []),
    ...(padded ? decimal(`[${mark}]\\d{${scale}}`) : []),
    double,
    ...(scale > 0 ? decimal(`(?:[${mark}]\\d{1,${scale}})?`) : []),
    // Exponents and NaN show that the numbers were floating point to begin with.
    ...(cells.some((cell) => /[a-z]/i.test(cell)) ? [{ ...double, veto: LONG_ID }] : []),
  ];
}

/**
 * The readings that fit these cells: none, one, or two when the cells do not show which is meant.
 * `commasLikely` says that the file is separated as they are where the comma is the decimal separator.
 */
export function numberReadings(
  cells: readonly string[],
  given: Separator | undefined,
  commasLikely: boolean,
): Reading[] {
  const first = (readings: readonly Reading[]) => readings.find((reading) => fitsAll(reading, cells));
  const integer = first(integers().slice(cells.every(isBigint) ? 0 : 1));
  if (integer) return [integer];
  if (!/^[-+.,\dNnIi]/.test(cells[0] ?? '')) return [];

  const ungrouped = first(fractions(UNGROUPED, cells));
  const point = ungrouped ?? first(fractions(localStyle('.'), cells));
  const comma = given !== '.' && (commasLikely || !ungrouped) && first(fractions(localStyle(','), cells));
  const hasSeparator = cells.some((cell) => /[.,]/.test(cell));
  if (!hasSeparator) return point ? [point] : [];
  const readings: Reading[] = [];
  if (point) readings.push({ ...point, convention: 'decimal point' });
  if (comma) readings.push({ ...comma, convention: 'decimal comma' });
  // The option holds for both sides, so it only settles a doubt: the other file may be written the other way.
  return given ? readings.slice(-1) : readings;
}
