import { useCallback, useEffect, useReducer, useSyncExternalStore } from 'react';
import type { StoreApi } from 'zustand';
import { withNextUpdates } from '../store/updates.ts';

/** The state of a store that the engine writes to. Changes come in batches. */
export function useLive<State>(store: StoreApi<State>): State;
export function useLive<State>(store: StoreApi<State> | undefined): State | undefined;
export function useLive<State>(store: StoreApi<State> | undefined): State | undefined {
  const subscribe = useCallback(
    (onChange: () => void) => store?.subscribe(() => withNextUpdates(onChange)) ?? (() => {}),
    [store],
  );
  return useSyncExternalStore(subscribe, () => store?.getState());
}

const TICK_MS = 500;

/** Renders again now and then, for the sake of a clock on screen. */
export function useTicks(running: boolean): void {
  const [, tick] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    if (!running) return;
    const timer = setInterval(() => withNextUpdates(tick), TICK_MS);
    return () => clearInterval(timer);
  }, [running]);
}
