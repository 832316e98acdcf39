import { createContext, use } from 'react';
import type { Size } from '../terminal/terminal.ts';

export const RoomContext = createContext<Size>({ width: 80, height: 24 });

/** The cells that a component may fill. Ink can measure a box only after drawing it, which would cost a second frame. */
export const useRoom = () => use(RoomContext);

export const WideContext = createContext(false);

/** The terminal has room for framed panes side by side. */
export const useWide = () => use(WideContext);
