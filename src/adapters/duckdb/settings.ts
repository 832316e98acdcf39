import type { ConnectionOf, Settings } from '../settings.ts';

export const settings = {
  path: {
    required: true,
    kind: 'path',
    description: 'The database file, opened read-only. Relative to this file.',
    init: { question: 'Database file' },
  },
  schema: { description: 'main by default.', init: { question: 'Schema', otherwise: 'main' } },
} satisfies Settings;

export type DuckdbConnection = ConnectionOf<'duckdb', typeof settings>;
