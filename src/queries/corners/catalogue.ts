import type { Corner } from './corner.ts';
import { dateCorners } from './dates.ts';
import { nullCorners } from './nulls.ts';
import { numberCorners } from './numbers.ts';
import { arrayCorners, stringCorners } from './strings.ts';

export type { Corner };

export const CORNERS: readonly Corner[] = [
  ...dateCorners,
  ...numberCorners,
  ...nullCorners,
  ...stringCorners,
  ...arrayCorners,
];

/** The corners that typically produce a cause kind, the most usual first. */
export function cornersCausing(kind: string): Corner[] {
  return CORNERS.filter(({ causes }) => causes.includes(kind));
}
