// Screens and components, rendered by Ink in this process.
import { stripVTControlCharacters } from 'node:util';
import { renderToString } from 'ink';
import type { ReactNode } from 'react';
import { expect, onTestFinished, vi } from 'vitest';
import { createStore } from 'zustand/vanilla';
import { Room } from '../../src/ui/components/layout/area.tsx';
import { WideContext } from '../../src/ui/hooks/use-room.ts';
import type { Start } from '../../src/ui/opening.ts';
import { runApp } from '../../src/ui/run-app.tsx';
import { keyReader } from '../../src/ui/terminal/keyboard.ts';
import { cursorLine, typed } from '../support/terminal.ts';

export const NARROW = { width: 80, height: 24 };
export const WIDE = { width: 160, height: 48 };

/** The lines of one component, in a room of this size. */
export function drawn(node: ReactNode, size = NARROW, wide = false) {
  const tree = (
    <WideContext value={wide}>
      <Room {...size}>{node}</Room>
    </WideContext>
  );
  return stripVTControlCharacters(renderToString(tree, { columns: size.width })).split('\n');
}

/** The whole app on a terminal that only keeps what it is given. */
export async function mount(start: Start, size = NARROW) {
  const frames: string[] = [];
  let type = (_text: string) => {};
  const terminal = {
    size: createStore(() => size),
    paint: (frame: string) => frames.push(stripVTControlCharacters(frame)),
    listen({ onKey }) {
      type = keyReader(onKey);
    },
    lend: (use) => use(),
    suspend() {},
    copy: async () => 'terminal' as const,
  };
  const stop = new AbortController();
  const ended = runApp(terminal, { doing: 'Opening', open: async () => start }, stop.signal);
  onTestFinished(async () => {
    stop.abort();
    await ended;
  });
  const app = {
    frames,
    get screen() {
      return frames.at(-1) ?? '';
    },
    get lines() {
      return app.screen.split('\n');
    },
    get selected() {
      return cursorLine(app.lines);
    },
    /** What is in the pane on the right, without its frame. */
    get pane() {
      const left = app.lines[2].lastIndexOf('╭');
      return app.lines.flatMap((line) => (line[left] === '│' ? line.slice(left + 2, -1).trimEnd() : [])).join('\n');
    },
    resize: (to) => terminal.size.setState(to),
    async until(...things: (string | RegExp)[]) {
      await vi.waitFor(() => things.map((thing) => expect(app.screen).toMatch(thing)), {
        timeout: 60_000,
        interval: 10,
      });
    },
    async press(...keys: string[]) {
      type(typed(keys));
      // A lone Esc is held for a moment, in case it starts a sequence.
      await new Promise((resolve) => setTimeout(resolve, keys.at(-1) === 'esc' ? 40 : 0));
    },
  };
  await vi.waitFor(() => expect(app.screen).not.toContain('opening'));
  return app;
}
