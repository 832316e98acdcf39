import { plural } from '../../model/format.ts';
import type { Both } from '../../model/sides.ts';
import { MICROS, type Raw } from '../../model/values.ts';
import { clipPair } from '../display/clip.ts';

/** The statistics that can be approximate. */
export const FIGURES = ['sum', 'trimmed_sum', 'median', 'distinct'] as const;

/** A result holds values cut to this, around the place where they start to differ. */
export const shortened = (values: Both<Raw>) => clipPair(values, 2000);

/** A length of time in the largest unit that divides it, without its sign. */
export function spanText(micros: number): string {
  const [name, size] = Object.entries(MICROS).find(([, unit]) => Math.round(micros) % unit === 0) ?? ['microsecond', 1];
  return plural(Math.abs(micros) / size, name);
}
