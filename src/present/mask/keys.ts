import type { KeyFacts, KeyFindingFacts } from '../../model/facts.ts';
import type { KeyCandidateFacts, KeyRule } from '../../model/key-rules.ts';
import { mapFindings } from '../findings.ts';
import type { Decided } from './decided.ts';
import { maskedSegment } from './explanation.ts';

function maskedRule(rule: KeyRule): Decided<KeyRule> {
  if (rule.kind === 'renumbered') return { kind: rule.kind, column: rule.column };
  // A saved rule is one of a few fixed phrases.
  return rule.kind === 'saved' ? { kind: rule.kind, phrase: rule.phrase } : { kind: rule.kind };
}

function maskedFinding({ segments }: KeyFindingFacts): Decided<KeyFindingFacts> {
  return { examples: [], segments: segments.map((segment) => maskedSegment(segment)) };
}

export function maskedKey(key: KeyFacts): Decided<KeyFacts> {
  return {
    columns: key.columns,
    source: key.source,
    rule: key.rule && maskedRule(key.rule),
    matched: key.matched,
    near_keys: key.near_keys,
    only_old: key.only_old,
    only_new: key.only_new,
    duplicates_old: key.duplicates_old,
    duplicates_new: key.duplicates_new,
    null_keys: key.null_keys,
    uneven: key.uneven,
    estimated: key.estimated,
    findings: mapFindings(key.findings, maskedFinding),
  };
}

export function maskedCandidate({
  columns,
  rule,
  uniqueness,
  estimated,
}: KeyCandidateFacts): Decided<KeyCandidateFacts> {
  return { columns, rule: maskedRule(rule), uniqueness, estimated };
}
