// How one statement gets to read both sides.
import { isProblem } from '../model/errors.ts';
import { type Both, both } from '../model/sides.ts';
import type { TableSpec } from '../model/spec.ts';
import type { Statement } from '../queries/sql.ts';
import type { Driver } from './driver.ts';
import type { QuerySession } from './runner.ts';

const sameServer = (drivers: Both<Driver>) => !!drivers.old.server && drivers.old.server === drivers.new.server;

export function canJoin(drivers: Both<Driver>, { query, where, columns = {} }: TableSpec): boolean {
  if (drivers.old.stagingFile && drivers.new.stagingFile) return true;
  // On the old side's connection, a table that the new side's SQL names would be looked up in the wrong schema.
  if (query?.new !== undefined) return false;
  const written = [where?.new, ...Object.values(columns).map(({ sql }) => sql?.new)];
  return sameServer(drivers) && !written.some((sql) => sql && /\b(select|table)\b/i.test(sql));
}

export async function askJoined<Answer>(
  drivers: Both<Driver>,
  ask: QuerySession['ask'],
  selects: Both<string>,
  statement: (relations: Both<string>) => Statement<Answer>,
): Promise<Answer> {
  const relations = both((side) => `(${selects[side]})`);
  const file = sameServer(drivers) ? undefined : drivers.new.stagingFile?.();
  if (!file) return ask('old', statement(relations));
  try {
    await ask('new', { purpose: 'copy rows for a join', sql: file.write(selects.new), read: () => {} });
    return await ask('old', statement({ ...relations, new: file.relation }));
  } finally {
    file.remove();
  }
}

/** Gives nothing if the old side may not read the new, or lacks the memory: other ways need neither. */
export async function unlessJoinRefused<Answer>(work: () => Promise<Answer>): Promise<Answer | undefined> {
  try {
    return await work();
  } catch (error) {
    if (isProblem(error, 'query', 'too_wide', 'connection', 'no_such_table')) return undefined;
    throw error;
  }
}
