import { formatCount } from '../../model/format.ts';
import type { KeyResult } from '../../model/result.ts';
import { SIDES } from '../../model/sides.ts';
import { findingsOf, KEY_FINDINGS, keyCount, keyExamples, keySource } from '../../present/display/key-findings.ts';
import { nameList, strong } from '../../present/display/sentence.ts';
import { type Block, type Line, list, paragraph } from '../document.ts';
import { LONGEST_VALUE, MOST_EXAMPLES, segmentChart, segmentLine } from './column.ts';

export function keyLine(key: KeyResult): Line {
  const rule = key.source === 'guessed' && key.rule ? `: ${key.rule}` : '';
  return ['Key: ', ...nameList(key.columns), ` (${keySource(key)}${rule})`];
}

export function keyCounts(key: KeyResult): string[][] {
  const nulls = SIDES.map((side) => key.null_keys[side]);
  return [
    ['matched keys', ...SIDES.map(() => keyCount(key, 'matched'))],
    ['keys on this side only', ...SIDES.map((side) => keyCount(key, `only_${side}`))],
    ['duplicate rows', ...SIDES.map((side) => keyCount(key, `duplicates_${side}`))],
    ...(nulls.some((count) => count > 0) ? [['rows with NULL in the key', ...nulls.map(formatCount)]] : []),
  ];
}

export function keyDetail(key: KeyResult, names: readonly string[]): Block[] {
  return findingsOf(key).flatMap((finding) => {
    const { title } = KEY_FINDINGS[finding];
    const { examples = [], segments = [] } = key.findings[finding] ?? {};
    if (examples.length + segments.length === 0) return [];
    const shown = keyExamples(examples.slice(0, MOST_EXAMPLES), LONGEST_VALUE);
    return [
      paragraph(strong(`Keys ${title}`), shown.length > 0 ? ', such as ' : '', ...shown),
      ...list(segments.map((segment) => segmentLine(segment, names))),
      ...segmentChart(segments, `the keys ${title}`),
    ];
  });
}
