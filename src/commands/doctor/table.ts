// Whether one configured table can be compared, learnt without scanning it.
import { didYouMean } from '../../config/nearest.ts';
import type { Driver, QueryContext } from '../../engine/driver.ts';
import { describeSide, hidingVariables } from '../../engine/side-query.ts';
import { messageOf } from '../../model/errors.ts';
import { isPattern, sameName } from '../../model/names.ts';
import type { Side } from '../../model/sides.ts';
import { type TableSpec, VERSIONS_AGO } from '../../model/spec.ts';
import type { ProjectTable } from '../../project/project.ts';
import { emptyReadSql } from '../../queries/statements/access.ts';
import type { Finding } from './finding.ts';

export type Access = { readonly side: Side; readonly driver: Driver; readonly context: QueryContext };

/** Each column that the config names, with the setting that names it. */
function namedColumns({ key, dateColumn, columns = {}, snapshot }: TableSpec): (readonly [string, string])[] {
  // A snapshot's version is worked out, or found under dbt's usual name, when it is compared.
  const version = snapshot?.history ? [VERSIONS_AGO, snapshot.history.validFrom] : [];
  const keyColumns = key?.columns.filter((name) => !version.includes(name)) ?? [];
  return [
    ...keyColumns.map((name) => [name, key?.source === 'dbt' ? "dbt's key" : 'composite_key'] as const),
    ...(dateColumn === undefined ? [] : [[dateColumn, 'date_col'] as const]),
    ...Object.keys(columns).flatMap((name) => (isPattern(name) ? [] : [[name, 'columns'] as const])),
  ];
}

function missingColumns(spec: TableSpec, side: Side, stored: readonly string[]): string[] {
  return namedColumns(spec).flatMap(([name, setting]) => {
    const [own, shared] = [spec.columns, spec.columnDefaults].map(
      (columns = {}) => Object.entries(columns).find(([each]) => sameName(each, name))?.[1],
    );
    const wanted = own?.names?.[side] ?? name;
    const isStored = stored.some((each) => sameName(each, wanted) || sameName(each, shared?.names?.[side]));
    if (own?.sql?.[side] !== undefined || isStored) return [];
    return [`There is no column "${wanted}", which ${setting} names.${didYouMean(wanted, stored)}`];
  });
}

async function checkSide(spec: TableSpec, { side, driver, context }: Access): Promise<Finding[]> {
  const fail = (text: string): Finding => ({ level: 'FAIL', subject: `${spec.name}, ${side} side`, text });
  const findings: Finding[] = [];
  try {
    const { relation, columns } = await describeSide(driver, spec, side, context);
    findings.push(
      ...missingColumns(
        spec,
        side,
        columns.map(({ name }) => name),
      ).map(fail),
    );
    const expressions = Object.values(spec.columns ?? {}).flatMap(({ sql }) => sql?.[side] ?? []);
    await driver.query(emptyReadSql(driver.dialect, relation, expressions, spec.where?.[side]), context);
  } catch (error) {
    context.signal.throwIfAborted();
    findings.push(fail(hidingVariables(spec, side, driver.dialect)(messageOf(error))));
  }
  return findings;
}

function advice({ spec, blocking, waivers }: ProjectTable): string[] {
  const today = new Date().toISOString().slice(0, 10);
  const expired = waivers
    .filter(({ expires }) => expires < today)
    .map(({ column, expires }) => `The waiver for ${column ?? 'key counts'} ended on ${expires}. Renew or remove it.`);
  const unpinned = 'It blocks but has no key, so it cannot pass. Pin one in the explorer or with driftscope run --pin.';
  return [...(blocking && !spec.key ? [unpinned] : []), ...expired];
}

/** `sides` are those that could be reached. A table is called sound only when both were. */
export async function checkTable(table: ProjectTable, sides: readonly Access[]): Promise<Finding[]> {
  const { name: subject, key } = table.spec;
  const failures = (await Promise.all(sides.map((access) => checkSide(table.spec, access)))).flat();
  const warnings = advice(table).map((text): Finding => ({ level: 'warn', subject, text }));
  if (failures.length + warnings.length > 0 || sides.length < 2) return [...failures, ...warnings];
  return [{ level: 'ok', subject, text: `readable on both sides${key ? `, key ${key.columns.join(', ')}` : ''}` }];
}
