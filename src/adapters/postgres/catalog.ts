// What the system catalog says of tables and types.
import type { Row } from '../../engine/driver.ts';
import { Problem } from '../../model/errors.ts';
import { postgres } from '../../queries/dialects/postgres/dialect.ts';

export type Ask = (sql: string) => Promise<readonly Row[]>;

const { identifier, string } = postgres;

/** Tables, partitioned tables, views, materialized views and foreign tables. */
const TABLES = `pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace AND c.relkind IN ('r', 'p', 'v', 'm', 'f')`;

const isNamed = (column: string, name: string) => `lower(${column} COLLATE "default") = lower(${string(name)})`;

/** Partitions are left out, since their parent holds their rows. */
export async function listTables(ask: Ask, schema: string): Promise<string[]> {
  const rows = await ask(
    `SELECT DISTINCT c.relname FROM ${TABLES} WHERE ${isNamed('n.nspname', schema)} AND NOT c.relispartition`,
  );
  return rows.flatMap(([name]) => name ?? []);
}

/** Case is ignored, unless it is all that tells two tables apart. */
export async function findTable(ask: Ask, schema: string, table: string): Promise<string> {
  const found = await ask(
    `SELECT n.nspname, c.relname FROM ${TABLES} WHERE ${isNamed('n.nspname', schema)} AND ${isNamed('c.relname', table)}`,
  );
  const [meant] = found.length > 1 ? found.filter((row) => row[0] === schema && row[1] === table) : found;
  const quoted = (row: Row) => row.map((part) => identifier(part ?? '')).join('.');
  if (meant) return quoted(meant);
  if (found.length > 0)
    throw new Problem('input', `${table} could be ${found.map(quoted).join(' or ')}. Spell it exactly.`);
  throw new Problem('no_such_table', `PostgreSQL has no table ${schema}.${table}. Check the name and \`schema\`.`);
}

/** A type is referred to by its id and its modifier, with a comma between. */
export const typeReference = (id: number, modifier: number): string => `${id},${modifier}`;

/** Spells each type as the dialect reads it: a domain as its base, and an array or a composite by its parts. */
export async function spellTypes(ask: Ask, references: readonly string[]): Promise<string[]> {
  if (references.length === 0) return [];
  const distinct = [...new Set(references)];
  const rows =
    await ask(`SELECT CASE WHEN t.typtype = 'b' AND t.typcategory = 'A' THEN 'array' ELSE CAST(t.typtype AS TEXT) END,
  CASE WHEN t.typtype = 'e' OR t.typname IN ('citext', 'hstore') THEN CAST(t.typname AS TEXT) ELSE format_type(t.oid, modifier) END,
  CASE WHEN t.typtype = 'd' THEN json_build_array(json_build_array('', t.typbasetype || ',' || t.typtypmod))
    WHEN t.typcategory = 'A' THEN json_build_array(json_build_array('', t.typelem || ',' || modifier))
    ELSE (SELECT json_agg(json_build_array(attname, atttypid || ',' || atttypmod) ORDER BY attnum)
      FROM pg_catalog.pg_attribute WHERE attrelid = t.typrelid AND attnum > 0 AND NOT attisdropped) END
FROM (VALUES ${distinct.map((reference, place) => `(${place},${reference})`).join(', ')}) AS wanted (place, id, modifier)
LEFT JOIN pg_catalog.pg_type t ON t.oid = CAST(id AS OID) ORDER BY place`);
  const parts = rows.map(([, , json]) => JSON.parse(json ?? '[]') as [name: string, type: string][]);
  const inner = await spellTypes(
    ask,
    parts.flat().map(([, type]) => type),
  );
  const spelled = rows.map(([kind, name], at) => {
    const own = parts[at] ?? [];
    const types = inner.splice(0, own.length);
    if (kind === 'c') return `row(${own.map(([field], index) => `${identifier(field)} ${types[index]}`).join(', ')})`;
    if (kind === 'e') return `enum(${name?.replace(/\W/g, '_')})`;
    return kind === 'array' ? `${types[0]}[]` : (types[0] ?? name ?? 'missing');
  });
  return references.map((reference) => spelled[distinct.indexOf(reference)] as string);
}

/**
 * A snapshot does not cover TRUNCATE, a rewrite, or another table taking the name. So this holds each table that the
 * transaction has locked against the snapshot's row for it.
 */
export async function anyReplaced(ask: Ask): Promise<boolean> {
  const rows = await ask(`SELECT 1 FROM pg_catalog.pg_locks l LEFT JOIN pg_catalog.pg_class c ON c.oid = l.relation
LEFT JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
WHERE l.pid = pg_backend_pid() AND l.locktype = 'relation' AND pg_index_has_property(l.relation, 'clusterable') IS NULL
AND ((pg_identify_object(CAST('pg_class' AS REGCLASS), l.relation, 0)).identity IS DISTINCT FROM quote_ident(n.nspname) || '.' || quote_ident(c.relname)
  OR c.relfilenode NOT IN (0, pg_relation_filenode(l.relation)))`);
  return rows.length > 0;
}
