import { useCallback, useRef, useState } from 'react';
import { type Actions, movement } from '../keys.ts';

export type Scroll = {
  /** The lines above and below what shows. */
  readonly above: number;
  readonly below: number;
  readonly actions: Actions;
  /** For a page beside a list, which keeps the other keys that move. */
  readonly pagingActions: Actions;
  /** `Page` reports how many lines do not fit, and how many do. */
  readonly onMeasured: (hidden: number, shown: number) => void;
};

/** The position in a page that may be taller than its room. It goes back to the top when `subject` changes. */
export function useScroll(subject?: unknown): Scroll {
  const [position, setPosition] = useState({ subject, top: 0 });
  const [hidden, setHidden] = useState(0);
  const page = useRef(1);
  const onMeasured = useCallback((lines: number, shown: number) => {
    page.current = shown;
    setHidden(lines);
  }, []);

  const topOf = (at: typeof position) => (at.subject === subject ? Math.min(at.top, hidden) : 0);
  const move = (by: number) => setPosition((at) => ({ subject, top: Math.max(0, Math.min(hidden, topOf(at) + by)) }));
  const above = topOf(position);
  return {
    above,
    below: hidden - above,
    actions: movement(move, () => page.current),
    pagingActions:
      hidden > 0
        ? { pageUp: () => move(-page.current), pageDown: { label: 'read on', run: () => move(page.current) } }
        : {},
    onMeasured,
  };
}
