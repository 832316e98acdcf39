// Picks the advice on a corner that fits the engines in use.
import { type Both, SIDES } from '../../model/sides.ts';
import { MOVES } from '../dialects/moves.ts';
import type { Corner, Move } from './corner.ts';

/** The names of the dialects that are known. A dbt project has an engine, but may be `either` end of the move. */
export type KnownEngines = Partial<Both<string>> & { readonly either?: string };

function fits(move: Move, known: KnownEngines): boolean {
  const contradicted = SIDES.some((side) => move[side] && known[side] && move[side] !== known[side]);
  return !contradicted && (!known.either || SIDES.some((side) => move[side] === known.either));
}

/** Every sentence that these engines allow, the most concrete first. */
export function allAdviceOn({ id, advice }: Corner, known: KnownEngines = {}): string[] {
  return [...MOVES.filter((move) => fits(move, known)).flatMap((move) => move.advice[id] ?? []), advice];
}

export const adviceOn = (corner: Corner, known?: KnownEngines): string => allAdviceOn(corner, known)[0] as string;
