// Queries that run well on Athena and badly on Spark.
import { type Group, REF, type Scan, type Token } from './scan.ts';

export type Shape = { readonly id: string; readonly line: number; readonly advice: string };

/** Scans the model that a `ref()` names. */
export type ScanModel = (name: string) => Scan | undefined;

export const LONG_CHAIN = 10;

const DAILY = /(?<![a-z])(?:date|day|daily|dt|ds|week|month)(?![a-z])|_on\b/;

const unquoted = (name: string) => name.replace(/^["`]|["`]$/g, '');

function ctesOf({ groups }: Scan): Map<string, { readonly name: Token; readonly body: Group }> {
  const ctes = new Map<string, { name: Token; body: Group }>();
  for (const { tokens } of groups.filter((group) => group.tokens.some(({ text }) => text === 'with'))) {
    tokens.forEach(({ opens: body }, index) => {
      // `name AS (…)` or `name (columns) AS (…)`
      const name = tokens[index - (tokens[index - 2]?.opens ? 3 : 2)];
      if (body?.before?.text === 'as' && name) ctes.set(unquoted(name.text), { name, body });
    });
  }
  return ctes;
}

/** Follows FROM through subqueries, CTEs and models until it meets a GROUP BY. */
function isSummedToDays(query: Group, start: Scan, scanModel: ScanModel): boolean {
  const seen = new Set<Group>();
  let scan: Scan | undefined = start;
  let group: Group | undefined = query;
  while (scan && group && !seen.has(group)) {
    seen.add(group);
    const tokens: Group['tokens'] = group.tokens;
    if (tokens.some(({ text }, index) => text === 'group' && tokens[index + 1]?.text === 'by')) {
      return DAILY.test(scan.text.slice(tokens.find(({ text }) => text === 'select')?.offset, group.end));
    }
    const source = tokens.find((_, index) => tokens[index - 1]?.text === 'from');
    if (source?.text.startsWith(REF)) {
      scan = scanModel(source.text.slice(REF.length));
      group = scan?.groups[0];
    } else {
      group = source?.opens ?? ctesOf(scan).get(unquoted(source?.text ?? ''))?.body;
    }
  }
  return false;
}

function rangeWindows(scan: Scan, scanModel: ScanModel): Shape[] {
  return scan.groups.flatMap((window) => {
    const at = window.tokens.findLastIndex(({ text }) => text === 'range' || text === 'rows');
    const [keyword, ...frame] = at < 0 ? [] : window.tokens.slice(at);
    // A frame with no offset is a running total, which Spark does in one pass.
    const slides = frame.some(
      ({ text }, index) => (text === 'preceding' || text === 'following') && frame[index - 1]?.text !== 'unbounded',
    );
    if (keyword?.text !== 'range' || !slides) return [];
    let query = window;
    while (query.outer && !query.tokens.some(({ text }) => text === 'select')) query = query.outer;
    if (isSummedToDays(query, scan, scanModel)) return [];
    const advice = 'Spark adds up a RANGE frame afresh for each row; sum to one row a day first, then join back.';
    return { id: 'range_window', line: keyword.line, advice };
  });
}

function tablesReadBy(body: Group): string[] {
  const groups = [body];
  for (const { tokens } of groups) for (const { opens } of tokens) if (opens) groups.push(opens);
  return groups.flatMap(({ tokens }) => {
    let inFrom = false;
    return tokens.flatMap(({ text }, index) => {
      if (['from', 'select', 'where', 'by'].includes(text)) inFrom = text === 'from';
      return inFrom && ['from', 'join', ','].includes(tokens[index - 1]?.text ?? '') ? unquoted(text) : [];
    });
  });
}

function longChain(scan: Scan): Shape[] {
  const chains = new Map<string, { readonly length: number; readonly line: number }>();
  const longestOf = (names: readonly string[]) =>
    names.flatMap((name) => chains.get(name) ?? []).sort((a, b) => b.length - a.length)[0];
  for (const [key, { name, body }] of ctesOf(scan)) {
    const { length = 0, line = name.line } = longestOf(tablesReadBy(body)) ?? {};
    chains.set(key, { length: length + 1, line });
  }
  const longest = longestOf([...chains.keys()]);
  if (!longest || longest.length < LONG_CHAIN) return [];
  const advice = `${longest.length} CTEs build on one another, and Spark plans and retries them as one query; materialise them in steps.`;
  return [{ id: 'cte_chain', line: longest.line, advice }];
}

export function shapesIn(scan: Scan, scanModel: ScanModel): Shape[] {
  return [...rangeWindows(scan, scanModel), ...longChain(scan)];
}
