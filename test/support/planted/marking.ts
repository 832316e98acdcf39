// Holds a result against what was planted. Slices are marked by the rows that they pick, not by their wording.
import type { Cause, Condition, Segment, TableResult } from '../../../src/model/result.ts';
import { runSql } from '../duck.ts';
import type { Planted, PlantedTable, Where } from './tables.ts';

/** `wrong` is what was said and not planted, and `missed` what was planted and not said in full. */
export type Marks = { wrong: string[]; missed: string[] };

/** The rows in both slices, over the rows in either. */
const SAME_ROWS = 0.9;

function conditionSql({ column, value, from, before, bounds }: Condition): string {
  if (!bounds && !from && !before) return value === null ? `${column} IS NULL` : `${column} = '${value}'`;
  const ends = [
    ['>=', from ?? bounds?.at_least],
    ['>', bounds?.above],
    ['<', before ?? bounds?.below],
    ['<=', bounds?.at_most],
  ];
  return [`${column} IS NOT NULL`, ...ends.flatMap(([sign, end]) => (end ? `${column} ${sign} '${end}'` : []))].join(
    ' AND ',
  );
}

const isCause = (cause: Cause, { kind, says, other }: Planted) =>
  cause.kind === kind && cause.brief === (says ?? cause.brief) && cause.column === other;

export async function marksOf({ old, planted }: PlantedTable, result: TableResult): Promise<Marks> {
  const marks: Marks = { wrong: [], missed: [] };
  const checks: { segment: Segment; where: Where; about: string }[] = [];
  for (const { name, causes, segments } of result.columns) {
    const faults = planted.filter(({ column }) => column === name);
    const isOn = (segment: Segment, { columns }: Where) =>
      segment.conditions.every(({ column }) => columns.includes(column));
    for (const cause of causes.filter((each) => !faults.some((fault) => isCause(each, fault))))
      marks.wrong.push(`${name}: ${cause.brief}`);
    for (const segment of segments.filter((each) => !faults.some(({ where }) => isOn(each, where))))
      marks.wrong.push(`${name}: ${segment.text}`);

    for (const fault of faults) {
      const { where, kind } = fault;
      const about = `${name}: ${kind} where ${where.sql}`;
      const own = causes.find((cause) => isCause(cause, fault))?.segments;
      if (own?.length !== Math.min(1, where.columns.length))
        marks.missed.push(`${about}, not ${own?.map(({ text }) => text)}`);
      for (const segment of own ?? []) {
        if (isOn(segment, where)) checks.push({ segment, where, about });
        else marks.wrong.push(`${about}, not ${segment.text}`);
      }
    }
  }
  if (checks.length === 0) return marks;

  const overlaps = checks.map(({ segment, where }) => {
    const said = segment.conditions.map(conditionSql).join(' AND ');
    return `count(*) FILTER (${said} AND ${where.sql}) / count(*) FILTER ((${said}) OR (${where.sql}))`;
  });
  const [shares] = await runSql(`SELECT ${overlaps.join(', ')} FROM (${old})`);
  for (const [at, { segment, about }] of checks.entries())
    if (Number(shares[at]) < SAME_ROWS) marks.missed.push(`${about}, not ${segment.text}`);
  return marks;
}
