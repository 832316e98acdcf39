import { useLayoutEffect } from 'react';
import { useStore } from 'zustand';
import { type Actions, type Offer, offersOf } from '../keys.ts';
import type { Overlay, Trail } from '../store/explorer.ts';
import { useExplorer, useSession } from './use-explorer.ts';
import { useLive } from './use-live.ts';
import { useLevel } from './use-navigation.ts';

/**
 * Gives the keyboard to the screen that is showing. Its `actions` come before the keys that work everywhere.
 * Returns all that works now, in the order of the footer.
 */
export function useKeys(actions: Actions, trail: Trail): Offer[] {
  const explorer = useExplorer();
  const session = useSession();
  const unsaved = (useLive(session?.store)?.edits.length ?? 0) > 0;
  const overlays = useStore(explorer.store, (state) => state.overlays);
  const { back } = useLevel();
  const show = (overlay: Overlay) =>
    !overlays.some(({ kind }) => kind === overlay.kind) && (() => explorer.showOverlay(overlay));

  const offers: Offer[] = offersOf(actions, {
    save: unsaved
      ? show({ kind: 'save', quitting: false })
      : session && { label: '', run: () => explorer.say('There is no unsaved pin or waiver.', 'dim') },
    log: session && show({ kind: 'log' }),
    back,
    help: () =>
      explorer.showOverlay({ kind: 'help', commands: offers.flatMap(({ command, label }) => (label ? command : [])) }),
    quit: () => (unsaved ? explorer.showOverlay({ kind: 'save', quitting: true }) : explorer.end('quit')),
    suspend: () => explorer.terminal.suspend(),
  });
  useLayoutEffect(() => explorer.setInFront(offers, trail));
  return offers;
}
