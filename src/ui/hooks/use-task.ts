import { setImmediate } from 'node:timers/promises';
import { useEffect, useReducer, useState } from 'react';
import { messageOf } from '../../model/errors.ts';
import type { Actions } from '../keys.ts';
import { useExplorer } from './use-explorer.ts';

type Load<Value> = (signal: AbortSignal) => Promise<Value>;
type Outcome<Value> = { readonly value?: Value; readonly error?: string };

/** An answer that is on its way, has come or has failed. */
export type Task<Value> = Outcome<Value> & {
  readonly running: boolean;
  readonly restart: () => void;
  /** Offers a retry after a failure. */
  readonly actions: Actions;
};

/** Runs `load`, and again whenever it is another function. Leaving the screen cancels it. */
export function useTask<Value>(load: Load<Value> | undefined): Task<Value> {
  const { work } = useExplorer();
  const [attempt, restart] = useReducer((count: number) => count + 1, 0);
  const [last, setLast] = useState<Outcome<Value> & { readonly load: Load<Value>; readonly attempt: number }>();

  useEffect(() => {
    if (!load) return;
    return work.start(async (signal) => {
      // Keys that were typed ahead may leave the screen before anything is sent.
      await setImmediate(undefined, { signal });
      const outcome = await load(signal).then(
        (value) => ({ value }),
        (error) => ({ error: messageOf(error) }),
      );
      if (!signal.aborted) setLast({ ...outcome, load, attempt });
    });
  }, [work, load, attempt]);

  const outcome = last && last.load === load && last.attempt === attempt ? last : undefined;
  return {
    value: outcome?.value,
    error: outcome?.error,
    running: load !== undefined && !outcome,
    restart,
    actions: outcome?.error === undefined ? {} : { rerun: { label: 'retry', run: restart } },
  };
}
