import type { KeyFinding, Verdict } from '../model/result.ts';
import type { Side } from '../model/sides.ts';

export type DemoTable = {
  readonly name: string;
  /** What happened to the table in the move; becomes its comment in the config. */
  readonly story: string;
  readonly tier: number;
  readonly dateColumn?: string;
  readonly key: readonly string[];
  /** Leaves the key out of the config. */
  readonly guessKey?: boolean;
  readonly select: (side: Side) => string;
  readonly expected: {
    readonly status: 'PASS' | 'FAIL';
    /** Counts that are not listed are 0. */
    readonly keys?: Partial<Record<KeyFinding, number>>;
    /** No column but these has a differing row. */
    readonly verdicts?: Readonly<Record<string, Verdict>>;
  };
};

// A prime that divides no row count, so that stepping by it visits every row once.
const STRIDE = 7919;

/** A relation with a column `i` from 0 to `count` − 1: in order on the old side, shuffled on the new. */
export function numbers(side: Side, count: number): string {
  return `(SELECT ${side === 'old' ? 'range' : `(range * ${STRIDE} + 5) % ${count}`} AS i FROM range(${count}))`;
}
