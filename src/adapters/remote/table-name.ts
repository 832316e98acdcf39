import { Problem } from '../../model/errors.ts';

export type Namespace = { readonly catalog?: string; readonly schema: string };

const PART = /"(?:[^"]|"")+"|`(?:[^`]|``)+`|[^.]+/g;

function unquote(part: string): string {
  const quote = /^(["`]).+\1$/s.exec(part)?.[1];
  return quote ? part.slice(1, -1).replaceAll(quote + quote, quote) : part;
}

/** Reads `table`, `schema.table` or `catalog.schema.table`, each part bare or quoted, and fills in the rest. */
export function resolveTable<Home extends Namespace>(name: string, home: Home): Home & { readonly table: string } {
  const parts = name.match(PART) ?? [];
  const [table, schema = home.schema, catalog = home.catalog] = parts.map(unquote).reverse();
  if (table === undefined || parts.length > 3 || parts.join('.') !== name) {
    throw new Problem('input', `"${name}" is not a table name. Write table, schema.table or catalog.schema.table.`);
  }
  return { ...home, catalog, schema, table };
}
