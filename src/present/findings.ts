import type { KeyFinding } from '../model/result.ts';

type Findings<Each> = Partial<Record<KeyFinding, Each>>;

/** Converts each finding that a key has. */
export function mapFindings<From, To>(findings: Findings<From>, convert: (finding: From) => To): Findings<To> {
  return Object.fromEntries(Object.entries(findings).map(([name, finding]) => [name, convert(finding)]));
}
