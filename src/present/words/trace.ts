import { formatBytes } from '../../model/format.ts';
import type { Side } from '../../model/sides.ts';

/** Why the search inside a model names no step. `suspects` are the steps that it had not ruled out. */
export type SearchEnd =
  | { readonly kind: 'not_in_old_manifest' | 'stale' }
  | { readonly kind: 'not_runnable'; readonly side: Side; readonly refusal: string }
  | { readonly kind: 'unread'; readonly side: Side; readonly why?: string }
  | { readonly kind: 'no_rows'; readonly suspects: readonly string[] }
  | { readonly kind: 'max_scan'; readonly allowed: number; readonly suspects: readonly string[] }
  | {
      readonly kind: 'cut_failed';
      readonly cut: string;
      readonly error?: string;
      readonly suspects: readonly string[];
    };

const oneOf = (steps: readonly string[]) => `The step is one of: ${steps.join(', ')}.`;

export function wordSearchEnd(end: SearchEnd): string {
  switch (end.kind) {
    case 'not_in_old_manifest':
      return 'The old manifest has no such model.';
    case 'not_runnable':
      return `The ${end.side} side's SQL cannot be run. ${end.refusal}`;
    case 'unread':
      return `The ${end.side} side's model cannot be cut into steps: ${end.why}.`;
    case 'max_scan':
      return `The search stopped at max_scan (${formatBytes(end.allowed)}). ${oneOf(end.suspects)}`;
    case 'no_rows':
      return `${oneOf(end.suspects)} Run now, they give no rows on either side. Check which tables the compiled SQL reads.`;
    case 'cut_failed':
      return `${oneOf(end.suspects)} The SQL up to ${end.cut} did not run, so check that each manifest was compiled for its side: ${end.error}`;
    case 'stale':
      return 'Run now, the old and new SQL do not show this difference, so a stored table is out of date. Build it again.';
  }
}

/** For advice that holds no SQL. `rewrite` is on the operands of the corner's own example. */
export const withRewrite = (advice: string, rewrite: string) =>
  `${advice} On the new side, write it like \`${rewrite}\`.`;
