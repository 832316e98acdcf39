import type { Dialect } from '../dialect.ts';

export const spark: Dialect = {
  name: 'spark',
  identifier: (name) => `\`${name.replaceAll('`', '``')}\``,
  string: (text) => `'${text.replace(/['\\]/g, '\\$&')}'`,
  text: (sql) => `CAST(${sql} AS STRING)`,
};
