import { CUSTOMERS, OFFICES } from './dimensions.ts';
import { amount, below, dayOf, during, fraction, money, nth, oneOf } from './random.ts';
import { type DemoTable, numbers } from './table.ts';

const customer = (seed: number) => `1 + ${below(CUSTOMERS, seed)} AS customer_id`;

export const FACTS: readonly DemoTable[] = [
  {
    name: 'fact_exchange_rate',
    story: 'DOUBLE became DECIMAL(18,6) and nothing else changed, so it passes.',
    tier: 1,
    dateColumn: 'rate_date',
    key: ['rate_date', 'currency'],
    select: (side) => `SELECT ${dayOf(365, 'i // 5')} AS rate_date,
      ${nth(['USD', 'GBP', 'PLN', 'SEK', 'CHF'], 'i % 5')} AS currency,
      CAST([1.08, 0.85, 4.31, 11.42, 0.95][1 + i % 5] * (0.98 + 0.04 * ${fraction(51)})
        AS ${side === 'old' ? 'DOUBLE' : 'DECIMAL(18,6)'}) AS rate_to_eur
      FROM ${numbers(side, 365 * 5)}`,
    expected: { status: 'PASS', verdicts: { rate_to_eur: 'rounding' } },
  },
  {
    name: 'fact_opportunity',
    story: 'A test deal worth two billion is on the new side only. The sum is far off; the trimmed sum is not.',
    tier: 1,
    dateColumn: 'close_date',
    key: ['opportunity_id'],
    select: (side) => `SELECT 700000 + i AS opportunity_id, ${customer(61)}, ${dayOf(50_001)} AS close_date,
      ${oneOf(OFFICES, 62)} AS office, ${oneOf(['prospect', 'proposal', 'won', 'lost'], 63)} AS stage,
      CASE WHEN i = 31415 THEN 2000000000 ELSE ${money(500, 60_000, 64)} END AS amount
      FROM ${numbers(side, 50_001)} ${side === 'old' ? 'WHERE i <> 31415' : ''}`,
    expected: { status: 'FAIL', keys: { only_new: 1 }, verdicts: { amount: 'tails' } },
  },
  {
    name: 'fact_payment',
    story: 'One payment in 200,000 is a cent out.',
    tier: 1,
    dateColumn: 'paid_on',
    key: ['payment_id'],
    select: (side) => `SELECT 9000000 + i AS payment_id, ${customer(71)}, ${dayOf(200_000)} AS paid_on,
      ${oneOf(['transfer', 'card', 'direct debit'], 72)} AS method,
      CAST(${money(10, 4000, 73)} + CASE WHEN i = ${side === 'old' ? -1 : 137_042} THEN 0.01 ELSE 0 END
        AS DECIMAL(14,2)) AS amount
      FROM ${numbers(side, 200_000)}`,
    expected: { status: 'FAIL', verdicts: { amount: 'values' } },
  },
  {
    name: 'fact_commission',
    story: "Two reps got each other's commission, so every total still agrees. The key has two columns.",
    tier: 2,
    dateColumn: 'month',
    key: ['rep_id', 'month'],
    guessKey: true,
    select: (side) => {
      const earner = side === 'old' ? 'i' : 'CASE i WHEN 1204 THEN 1216 WHEN 1216 THEN 1204 ELSE i END';
      return `SELECT 100 + i // 12 AS rep_id, make_date(2025, 1 + i % 12, 1) AS month,
        ${oneOf(OFFICES, 81, 'i // 12')} AS office, ${below(15, 82)} AS deals_closed,
        ${money(200, 9000, 83, earner)} AS commission FROM ${numbers(side, 400 * 12)}`;
    },
    expected: { status: 'FAIL', verdicts: { commission: 'values' } },
  },
  {
    name: 'fact_shipment',
    story: 'A join fans out: one carrier is listed twice, so its shipments are too.',
    tier: 2,
    dateColumn: 'shipped_on',
    key: ['shipment_id'],
    select: (side) => `SELECT 'SHP-' || (400000 + i) AS shipment_id, ${customer(91)}, ${dayOf(40_000)} AS shipped_on,
      CASE WHEN i % 125 = 7 THEN 'Nordfrakt' ELSE ${oneOf(['Rapide', 'Transalp', 'Bluepost'], 92)} END AS carrier,
      round(${amount(1, 600, 93)}, 1) AS weight_kg, ${money(6, 400, 94)} AS freight_cost
      FROM (FROM ${numbers(side, 40_000)}
        ${side === 'new' ? `UNION ALL FROM ${numbers(side, 40_000)} WHERE i % 125 = 7` : ''})`,
    expected: { status: 'FAIL', keys: { duplicates_new: 320 } },
  },
  {
    name: 'fact_web_session',
    story: 'The new side has not loaded the last two days.',
    tier: 3,
    dateColumn: 'started_at',
    key: ['session_id'],
    guessKey: true,
    select: (side) => `SELECT CAST(CAST(md5('session' || i) AS UUID) AS VARCHAR) AS session_id, ${customer(101)},
      ${during(dayOf(365 * 200), 102)} AS started_at, ${oneOf(['desktop', 'phone', 'tablet'], 103)} AS device,
      1 + ${below(25, 104)} AS page_views FROM ${numbers(side, (side === 'old' ? 365 : 363) * 200)}`,
    expected: { status: 'FAIL', keys: { only_old: 400 } },
  },
];
