import type { Move } from '../corners/corner.ts';
import { toDuckdb } from './duckdb/advice.ts';
import { fromTrino } from './spark/advice.ts';

/** The moves that a dialect has advice for. The most usual is first, since it is assumed where no engine is known. */
export const MOVES: readonly Move[] = [fromTrino, toDuckdb];
