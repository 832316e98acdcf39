import type { Both } from './sides.ts';

/** What an engine made of an expression. A refusal is an answer too. */
export type Answer =
  { readonly sql: string; readonly value: string | null } | { readonly sql: string; readonly error: string };

export type CornerResult = Both<Answer> & {
  readonly id: string;
  readonly group: string;
  readonly title: string;
  /** `unknown`: both engines failed on SQL that they should take. */
  readonly verdict: 'same' | 'differs' | 'unknown';
  /** SQL that was run on the new engine and gave the old engine's answer. */
  readonly rewrite?: Answer;
  readonly advice: string;
};

export type CornersReport = {
  readonly version: 1;
  readonly environment: string;
  readonly sides: Both<string>;
  readonly engines: Both<string>;
  readonly corners: readonly CornerResult[];
};
