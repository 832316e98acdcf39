import { below, dayOf, during, money } from '../random.ts';
import { type DemoTable, numbers } from '../table.ts';

const USERS = 150;
const ORDER_LINES = 12_000;
const REVIEWS = 3_000;

/** What the models read. */
export const SOURCES: readonly DemoTable[] = [
  {
    name: 'order_lines',
    story: 'Clean. A source of the dbt models.',
    tier: 3,
    dateColumn: 'order_date',
    key: ['order_line_id'],
    // Two years, so that a 365-day window has rows to drop.
    select: (side) => `SELECT 100000 + i AS order_line_id, 1 + ${below(USERS, 201)} AS user_id,
      DATE '2024-01-02' + CAST(i * 730 // ${ORDER_LINES} AS INTEGER) AS order_date,
      ${during('order_date', 202)} AS ordered_at, ${money(5, 900, 203)} AS amount FROM ${numbers(side, ORDER_LINES)}`,
    expected: { status: 'PASS' },
  },
  {
    name: 'feedback',
    story: 'Clean. A source of the dbt models.',
    tier: 3,
    dateColumn: 'submitted_at',
    key: ['feedback_id'],
    select: (side) => `SELECT 50000 + i AS feedback_id, 1 + ${below(USERS, 211)} AS user_id,
      ${during(dayOf(REVIEWS), 212)} AS submitted_at, 1 + ${below(5, 213)} AS score FROM ${numbers(side, REVIEWS)}`,
    expected: { status: 'PASS' },
  },
  {
    name: 'members',
    story: 'A source of the dbt models. Some credit limits differ, which a trace knows to be beside the point.',
    tier: 3,
    key: ['user_id'],
    select: (side) => `SELECT 1 + i AS user_id, ['FR', 'DE', 'GB'][1 + ${below(3, 221)}] AS country,
      ${money(500, 9000, 222)} + ${side === 'new' ? `CASE WHEN i % 15 = 7 THEN 250 ELSE 0 END` : '0'} AS credit_limit
      FROM ${numbers(side, USERS)}`,
    expected: { status: 'FAIL', verdicts: { credit_limit: 'systemic' } },
  },
];
