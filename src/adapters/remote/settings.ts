import type { Setting } from '../settings.ts';

export const maxConcurrentQueries = {
  description: 'The most queries in flight at once.',
  value: (is) => is.positiveInteger,
} satisfies Setting;
