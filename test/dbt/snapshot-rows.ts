// Snapshots as dbt leaves them, for tests on any engine.
export const KINDS = {
  timestamp: { strategy: 'timestamp', updated_at: 'updated_at' },
  dated_check: { strategy: 'check', updated_at: 'updated_at', dbt_valid_to_current: "to_date('9999-12-31')" },
  invalidate: { strategy: 'timestamp', updated_at: 'updated_at', invalidate_hard_deletes: true },
  new_record: { strategy: 'timestamp', updated_at: 'updated_at', hard_deletes: 'new_record' },
  check: { strategy: 'check', hard_deletes: 'invalidate' },
};

/**
 * 30 ids with three versions each. Where the snapshot tracks deletions, every tenth id was deleted at the source.
 * Each side's runs come at a time of their own.
 */
export function snapshotRows(kind: keyof typeof KINDS, side: 'old' | 'new') {
  const seen = (moment: string) => `${moment} + INTERVAL ${side === 'old' ? 2 : 7} HOUR`;
  const changed = (version: string) => `TIMESTAMP '2026-01-01' + to_days((id + 40 * (${version}))::INT)`;
  const dated = (version: string) => (kind === 'check' ? seen(changed(version)) : changed(version));
  const deleted = ['invalidate', 'new_record', 'check'].includes(kind) ? 'id % 10 = 0' : 'false';
  const open = kind === 'dated_check' && side === 'new' ? "TIMESTAMP '9999-12-31'" : 'NULL';
  return `SELECT id, 'plan ' || least(n, 2) AS plan, ${changed('least(n, 2)')} AS updated_at,
    md5('${side}' || id || '|' || n) AS dbt_scd_id,
    CASE WHEN n = 3 THEN ${seen(changed('3'))} ELSE ${dated('n')} END AS dbt_valid_from,
    dbt_valid_from AS dbt_updated_at,
    CASE WHEN n < 2 THEN ${dated('n + 1')} WHEN n = 2 AND ${deleted} THEN ${seen(changed('3'))} ELSE ${open} END AS dbt_valid_to
    ${kind === 'new_record' ? ", CASE WHEN n = 3 THEN 'True' ELSE 'False' END AS dbt_is_deleted" : ''}
    FROM range(30) a(id), range(4) b(n) WHERE n < 3 OR ${kind === 'new_record' ? deleted : 'false'}`;
}

const CLOSED = "dbt_valid_to < TIMESTAMP '9999-01-01'";

/** Each takes a snapshot's SELECT. */
export const FAULTS = {
  lostHistory: (rows: string) => `FROM (${rows}) WHERE NOT coalesce(${CLOSED}, false)`,
  lostVersion: (rows: string) => `FROM (${rows}) WHERE NOT (id = 7 AND plan = 'plan 0')`,
  wrongPast: (rows: string) => `SELECT * REPLACE (if(id = 7 AND plan = 'plan 1', 'x', plan) AS plan) FROM (${rows})`,
  reopened: (rows: string) =>
    `SELECT * REPLACE (if(id = 10 AND plan = 'plan 2' OR id = 7, NULL, dbt_valid_to) AS dbt_valid_to) FROM (${rows})`,
  movedEnd: (rows: string) =>
    `SELECT * REPLACE (if(${CLOSED}, dbt_valid_to + INTERVAL 1 YEAR, dbt_valid_to) AS dbt_valid_to) FROM (${rows})`,
};
