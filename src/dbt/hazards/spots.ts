import type { Spot } from '../../queries/corners/corner.ts';
import { argumentsOf, type Scan } from './scan.ts';

/** The lines on which a spot shows. */
export function linesOf(spot: Spot, scan: Scan): number[] {
  return 'calls' in spot ? callLines(spot, scan) : codeLines(spot, scan);
}

function callLines({ calls, arity, args = {} }: Extract<Spot, { calls: unknown }>, scan: Scan): number[] {
  return scan.groups.flatMap((group) => {
    if (!group.before || !calls.includes(group.before.text) || scan.text[group.start - 1] !== '(') return [];
    const given = argumentsOf(group, scan);
    const fits = Object.entries(args).every(([index, pattern]) => pattern.test(given[Number(index)] ?? ''));
    return fits && given.length === (arity ?? given.length) ? group.before.line : [];
  });
}

function codeLines({ code: pattern, unlessLineHas }: Extract<Spot, { code: unknown }>, { code }: Scan): number[] {
  const lines = code.split('\n');
  const found = new Set<number>();
  let line = 0;
  let lineEnd = -1;
  for (const { index } of code.matchAll(pattern)) {
    while (index > lineEnd) lineEnd += (lines[line++]?.length ?? 0) + 1;
    found.add(line);
  }
  return [...found].filter((number) => !unlessLineHas?.test(lines[number - 1] ?? ''));
}
