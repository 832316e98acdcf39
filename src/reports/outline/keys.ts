import { formatCount, formatEstimate } from '../../model/format.ts';
import type { KeyFinding, KeyResult } from '../../model/result.ts';
import { type Block, code, commaSeparated, type Line, list, paragraph, type Span, strong } from '../document.ts';
import { segmentChart, segmentLine, valueSpan } from './column.ts';

const MOST_EXAMPLES = 5;
const FINDING_TITLES: readonly (readonly [KeyFinding, string])[] = [
  ['only_old', 'Keys only in old'],
  ['only_new', 'Keys only in new'],
  ['duplicates_old', 'Keys duplicated in old'],
  ['duplicates_new', 'Keys duplicated in new'],
];

export function keyLine({ columns, source, rule }: KeyResult): Line {
  const origin = { pinned: 'pinned', dbt: 'from dbt', guessed: rule ? `guessed: ${rule}` : 'guessed' }[source];
  return ['Key: ', ...commaSeparated(columns.map((name) => code(name))), ` (${origin})`];
}

export function keyCounts(key: KeyResult): string[][] {
  const unlessZero = (label: string, before: number, after: number) =>
    before + after > 0 ? [[label, formatCount(before), formatCount(after)]] : [];
  const estimates = (...counts: number[]) => counts.map((count) => formatEstimate(count, key.estimated));
  return [
    ['matched keys', ...estimates(key.matched, key.matched)],
    ['keys on this side only', ...estimates(key.only_old, key.only_new)],
    ['duplicate rows', formatCount(key.duplicates_old), formatCount(key.duplicates_new)],
    ...unlessZero('rows with NULL in the key', key.null_keys.old, key.null_keys.new),
  ];
}

function keySpans(values: readonly (string | null)[]): Span[] {
  const spans = commaSeparated(values.map(valueSpan));
  return values.length > 1 ? ['(', ...spans, ')'] : spans;
}

export function keyDetail({ findings }: KeyResult): Block[] {
  return FINDING_TITLES.flatMap(([finding, title]) => {
    const { examples = [], segments = [] } = findings[finding] ?? {};
    if (examples.length + segments.length === 0) return [];
    const shown = examples
      .slice(0, MOST_EXAMPLES)
      .flatMap((key, index) => [index === 0 ? ', such as ' : ', ', ...keySpans(key)]);
    return [
      paragraph(strong(title), ...shown),
      ...list(segments.map(segmentLine)),
      ...segmentChart(segments, `the ${title.toLowerCase()}`),
    ];
  });
}
