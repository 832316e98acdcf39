// Loops over millions of items that let key presses and the timeout through.
import type { QuerySession } from '../../runner.ts';

type Pausing = Pick<QuerySession, 'pause'>;

const ITEMS_A_TURN = 2 ** 14;

/** Visits the numbers from 0 up to `count`. */
export async function eachInTurns(session: Pausing, count: number, visit: (at: number) => void): Promise<void> {
  for (let at = 0; at < count; at++) {
    visit(at);
    if (at % ITEMS_A_TURN === ITEMS_A_TURN - 1) await session.pause();
  }
}

/** The numbers from 0 up to `count`, by a merge sort. */
export async function sortedInTurns(session: Pausing, count: number, compare: (a: number, b: number) => number) {
  let [from, into] = [new Uint32Array(count).map((_, at) => at), new Uint32Array(count)];
  for (let run = 1; run < count; run *= 2) {
    let [left, middle, right, end] = [0, 0, 0, 0];
    await eachInTurns(session, count, (at) => {
      if (at === end) {
        left = at;
        middle = Math.min(count, at + run);
        right = middle;
        end = Math.min(count, middle + run);
      }
      const takeLeft = right === end || (left < middle && compare(from[left] as number, from[right] as number) <= 0);
      into[at] = from[takeLeft ? left++ : right++] as number;
    });
    [from, into] = [into, from];
  }
  return from;
}
