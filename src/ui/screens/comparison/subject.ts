import type { Subject } from '../../../model/drill.ts';
import { KEY_FINDINGS } from '../../../present/display/key-findings.ts';

/** Follows the word "the". */
export function subjectText(subject: Subject): string {
  return 'column' in subject ? `rows where ${subject.column} differs` : `keys ${KEY_FINDINGS[subject.keys].title}`;
}
