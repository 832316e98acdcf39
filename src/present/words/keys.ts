import type { KeyCandidate } from '../../model/drill.ts';
import type { KeyFacts } from '../../model/facts.ts';
import type { KeyCandidateFacts, KeyRule } from '../../model/key-rules.ts';
import type { KeyResult } from '../../model/result.ts';
import { mapFindings } from '../findings.ts';
import { wordSegment } from './segments.ts';

const RULES: Record<Exclude<KeyRule['kind'], 'renumbered' | 'saved'>, string> = {
  first_named_like_key: 'the first unique column with a key-like name',
  first_unique: 'the first unique column',
  unique_measure: 'unique, and nothing more like a key is',
  smallest_unique: 'the smallest combination that is unique',
  smallest_nearly_unique: 'the smallest combination that is at least 99% distinct',
  unique_but_unshared: 'unique, though the sides share few of its values',
  most_distinct_id: 'the id column with the most distinct values',
  most_distinct: 'the column with the most distinct values',
  unshared: 'the sides share few of its values',
  not_unique: 'not unique',
  another_column: 'another unique column',
  another_combination: 'another unique combination',
};

function wordRule(rule: KeyRule): string {
  if (rule.kind === 'renumbered') {
    return `the smallest unique combination, since each side numbers ${rule.column} its own way`;
  }
  return rule.kind === 'saved' ? rule.phrase : RULES[rule.kind];
}

export function wordKey(key: KeyFacts): KeyResult {
  const findings = mapFindings(key.findings, ({ examples, segments }) => ({
    examples,
    segments: segments.map(wordSegment),
  }));
  return { ...key, rule: key.rule && wordRule(key.rule), findings };
}

export function wordCandidates(candidates: readonly KeyCandidateFacts[]): KeyCandidate[] {
  return candidates.map((candidate) => ({ ...candidate, rule: wordRule(candidate.rule) }));
}
