// Types are proposed from the first rows and then held against every row. A cell that does not fit joins the
// evidence, and the proposal is made again. So the guess rests on all rows, and usually costs no pass of its own.

import { CellProblem, isProblem, type Problem } from '../../../model/errors.ts';
import { shown } from '../../local/paths.ts';
import type { Run } from '../../local/session.ts';
import type { TextFileOptions } from '../settings.ts';
import { givenMomentReadings, momentReadings } from './moments.ts';
import { numberReadings } from './numbers.ts';
import { type Convention, castTo, fitsAll, type Reading, strictSql } from './reading.ts';

export type TextColumn = {
  readonly name: string;
  /** SQL for the cell as it was written. */
  readonly text: string;
  /** Narrows the guess where the format has types of its own. */
  readonly only?: 'moments' | 'text';
  /** The reading, where the format leaves nothing to guess. */
  readonly known?: Reading;
};

export type RawText = {
  readonly path: string;
  /** SQL that can follow FROM. */
  readonly from: string;
  readonly columns: readonly TextColumn[];
  readonly large?: boolean;
  readonly commasLikely?: boolean;
  readonly lineOf?: (cell: string) => number | undefined;
};

/** A column with no reading is text. A blank one is NULL in every row. */
export type GuessedColumn = TextColumn & { readonly reading?: Reading; readonly blank: boolean };

type Evidence = {
  readonly column: TextColumn;
  /** The cells seen so far that are not empty. */
  readonly cells: string[];
  blank: boolean;
  /** Set once a cell looked right and had no value. */
  isText: boolean;
};

/** How many cells the first proposal rests on. In a large table a wrong one costs far more than a longer look. */
const SAMPLE_CELLS = { small: 1000, large: 40_000 };
/** Longer than any number or timestamp. */
const LONGEST_VALUE = 100;
const MISFIT = 'driftscope: a cell does not fit its guessed type';

const BOOLEAN: Reading = { type: 'BOOLEAN', pattern: 'true|false|True|False|TRUE|FALSE', value: castTo('BOOLEAN') };

function readingsOf({ column, cells, isText }: Evidence, raw: RawText, options: TextFileOptions): Reading[] {
  if (column.known) return [column.known];
  if (isText || column.only === 'text' || cells.length === 0) return [];
  const given = options.date_format ? givenMomentReadings(cells, options.date_format) : [];
  if (given.length > 0) return given;
  const moments = momentReadings(cells);
  if (moments.length > 0 || column.only === 'moments') return moments;
  if (fitsAll(BOOLEAN, cells)) return [BOOLEAN];
  return numberReadings(cells, options.decimal_separator, raw.commasLikely ?? false);
}

function ambiguity({ column, cells }: Evidence, [reading]: readonly Reading[], raw: RawText): Problem {
  const isDate = reading?.convention === 'day first';
  const cell = cells.find((each) => isDate || /[.,]/.test(each)) ?? '';
  const line = raw.lineOf?.(cell);
  const place = `in column ${column.name}${line ? ` on line ${line}` : ''}`;
  const mark = cell.includes('/') ? '/' : '-';
  const doubt = isDate
    ? `${place}, and no row shows whether the day or the month comes first. Give --date-format '%d${mark}%m${mark}%Y' or '%m${mark}%d${mark}%Y' (date_format in driftscope.yml).`
    : `${place}, and no row shows whether that is a fraction or has a thousands separator. Give --decimal-separator '.' or ',' (decimal_separator in driftscope.yml).`;
  return new CellProblem(cell, (value) => `${shown(raw.path)} has ${value} ${doubt}`);
}

/** Where a column leaves a choice, it follows the convention that the other columns show. */
function choose(evidence: Evidence, own: readonly Reading[], all: readonly Reading[][], raw: RawText) {
  if (own.length < 2) return own[0];
  const evident = new Set<Convention | undefined>(
    all.filter(({ length }) => length === 1).map(([one]) => one?.convention),
  );
  const [chosen, rival] = own.filter(({ convention }) => evident.has(convention));
  if (!chosen || rival) throw ambiguity(evidence, own, raw);
  return chosen;
}

const clipped = (text: string) => `left(${text}, ${LONGEST_VALUE})`;

function witness(evidence: Evidence, cell: string | null | undefined): void {
  if (cell === null || cell === undefined) return;
  evidence.blank = false;
  if (cell !== '') evidence.cells.push(cell);
}

/** A condition for each claim made about the column, true of a cell that refutes it. */
function refutations({ column, cells, blank, isText }: Evidence, readings: readonly Reading[]): string[] {
  const { text, known } = column;
  if (known) return [];
  if (readings.length > 0) return readings.map((reading) => `${text} <> '' AND ${strictSql(reading, text)} IS NULL`);
  if (blank) return [`${text} IS NOT NULL`];
  return cells.length === 0 && !isText ? [`${text} <> ''`] : [];
}

/** Reads every row for cells that refute the present readings, and says whether there were any. */
async function seekMisfits(
  all: readonly Evidence[],
  propose: (evidence: Evidence) => Reading[],
  from: string,
  run: Run,
) {
  const claims = all.flatMap((evidence) => {
    const readings = propose(evidence);
    return refutations(evidence, readings).map((refuted, choice) => ({ evidence, reading: readings[choice], refuted }));
  });
  if (claims.length === 0) return false;
  const misfits = claims.map(
    ({ evidence, refuted }, index) => `CASE WHEN ${refuted} THEN ${clipped(evidence.column.text)} END AS m${index}`,
  );
  const extremes = claims.map((_, index) => `min(m${index}), max(m${index}), arg_max(m${index}, strlen(m${index}))`);
  const [row = []] = await run(`SELECT ${extremes.join(', ')} FROM (SELECT ${misfits.join(', ')} FROM ${from})`);
  for (const [index, { evidence, reading }] of claims.entries()) {
    const cells = row.slice(index * 3, index * 3 + 3).filter((cell) => cell !== null);
    for (const cell of cells) witness(evidence, cell);
    const isRefuted = ({ type, pattern, veto }: Reading) =>
      type === reading?.type && pattern === reading.pattern && veto === reading.veto;
    if (cells.length > 0 && propose(evidence).some(isRefuted)) evidence.isText = true;
  }
  return row.some((cell) => cell !== null);
}

/** SQL for the column's value, once the guess is known to hold. An empty string among typed values is NULL. */
export function valueSql({ text, reading }: GuessedColumn): string {
  return reading ? reading.value(text) : text;
}

function checkedSql(evidence: Evidence, reading: Reading | undefined): string {
  const { text, known } = evidence.column;
  if (known) return known.value(text);
  if (reading) return strictSql(reading, text, `CASE WHEN ${text} <> '' THEN error('${MISFIT}') END`);
  const [refuted] = refutations(evidence, []);
  return refuted ? `CASE WHEN ${refuted} THEN error('${MISFIT}') ELSE ${text} END` : text;
}

/**
 * Guesses each column's type from all rows. `load` may store the rows in the same pass: it gets SQL for each
 * column's value, which fails on a cell that refutes the guess, and is then called again with a better one.
 */
export async function guessTypes(
  raw: RawText,
  options: TextFileOptions,
  run: Run,
  load?: (values: readonly string[]) => Promise<unknown>,
): Promise<GuessedColumn[]> {
  const all = raw.columns.map((column): Evidence => ({ column, cells: [], blank: true, isText: false }));
  const texts = raw.columns.map(({ text }) => clipped(text)).join(', ');
  const rows = Math.max(30, Math.floor(SAMPLE_CELLS[raw.large ? 'large' : 'small'] / all.length));
  for (const row of await run(`SELECT ${texts} FROM ${raw.from} LIMIT ${rows}`)) {
    for (const [index, evidence] of all.entries()) witness(evidence, row[index]);
  }
  const propose = (evidence: Evidence) => readingsOf(evidence, raw, options);
  let failure: unknown;
  for (;;) {
    const readings = all.map(propose);
    if (failure || !load || readings.some(({ length }) => length > 1)) {
      const refuted = await seekMisfits(all, propose, raw.from, run);
      if (failure && !refuted) throw failure;
      failure = undefined;
      if (refuted) continue;
    }
    const chosen = all.map((evidence, index) => choose(evidence, readings[index] ?? [], readings, raw));
    try {
      await load?.(all.map((evidence, index) => checkedSql(evidence, chosen[index])));
      return all.map(({ column, blank }, index) => ({
        ...column,
        reading: chosen[index],
        blank: blank && !column.known,
      }));
    } catch (error) {
      if (!isProblem(error, 'query') || !error.message.includes(MISFIT)) throw error;
      failure = error;
    }
  }
}
