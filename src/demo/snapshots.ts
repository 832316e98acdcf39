import type { Side } from '../model/sides.ts';
import { below, money, oneOf } from './random.ts';
import { type DemoTable, numbers } from './table.ts';

/**
 * A dbt snapshot with two versions of each entity, the second one current. The new side also holds `phantoms`
 * entities that were deleted at the source, purged from the old side and never closed on the new. `columns` can use `i` and `entity`.
 */
function snapshot(side: Side, rows: number, phantoms: number, columns: string): string {
  const opened = `TIMESTAMP '2024-01-01 02:00:00' + to_days(${below(360, 111, 'entity')})`;
  const revised = `${opened} + to_days(1 + ${below(360, 112, 'entity')})`;
  return `SELECT md5(entity || '|' || is_revision) AS dbt_scd_id, ${columns},
    CASE WHEN is_revision THEN ${revised} ELSE ${opened} END AS updated_at, updated_at AS dbt_valid_from,
    CASE WHEN i < ${rows} AND NOT is_revision THEN ${revised} END AS dbt_valid_to,
    updated_at AS dbt_updated_at
    FROM (SELECT i, CASE WHEN i < ${rows} THEN i // 2 ELSE i - ${rows / 2} END AS entity,
      i < ${rows} AND i % 2 = 1 AS is_revision FROM ${numbers(side, side === 'old' ? rows : rows + phantoms)})`;
}

export const SNAPSHOTS: readonly DemoTable[] = [
  {
    name: 'snap_subscription',
    story:
      'The old side purged 398,000 deleted rows that the new snapshot still has as current. No column is to blame.',
    tier: 1,
    dateColumn: 'dbt_valid_from',
    key: ['dbt_scd_id'],
    select: (side) =>
      snapshot(
        side,
        120_000,
        398_000,
        `3000000 + entity AS subscription_id,
        ${oneOf(['starter', 'team', 'business'], 113)} AS plan, 1 + ${below(50, 114)} AS seats,
        ${money(9, 1500, 115)} AS monthly_fee`,
      ),
    expected: {
      status: 'FAIL',
      keys: { only_new: 398_000 },
      verdicts: { seats: 'cardinality', monthly_fee: 'cardinality' },
    },
  },
  {
    name: 'snap_contract_price',
    story: 'Phantom rows again, and behind them one shared row that is a cent out.',
    tier: 2,
    dateColumn: 'dbt_valid_from',
    key: ['dbt_scd_id'],
    select: (side) =>
      snapshot(
        side,
        40_000,
        25_000,
        `80000 + entity AS contract_id, 10 * (1 + ${below(20, 121)}) AS minimum_quantity,
        CAST(${money(4, 900, 122)} + CASE WHEN i = ${side === 'old' ? -1 : 31_337} THEN 0.01 ELSE 0 END
          AS DECIMAL(14,2)) AS unit_price`,
      ),
    expected: {
      status: 'FAIL',
      keys: { only_new: 25_000 },
      verdicts: { minimum_quantity: 'cardinality', unit_price: 'systemic' },
    },
  },
];
