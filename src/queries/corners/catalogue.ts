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

/** Of the corners that some SQL uses: the one that a cause's values fit, else those that typically produce its kind. */
export function cornersFitting<Used extends { readonly id: string }>(
  cause: { readonly kind: string; readonly corner?: string },
  used: readonly Used[],
): Used[] {
  const named = used.filter(({ id }) => id === cause.corner);
  const typical = cornersCausing(cause.kind);
  return named.length > 0 ? named : used.filter(({ id }) => typical.some((corner) => corner.id === id));
}
