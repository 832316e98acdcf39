import type { Side } from '../model/sides.ts';
import type { Dialect } from './dialect.ts';
import type { Bind } from './select.ts';

/** Where SQL for a value is being written. */
export type OnSide = { readonly dialect: Dialect; readonly side: Side; readonly bind: Bind };
