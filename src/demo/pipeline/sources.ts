import { below, dayOf, during, money } from '../random.ts';
import { type DemoTable, numbers } from '../table.ts';

const USERS = 150;
const ORDER_LINES = 12_000;
const REVIEWS = 3_000;

/** What the models read: the same rows on both sides. */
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
];
