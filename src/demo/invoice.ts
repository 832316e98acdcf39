import type { Side } from '../model/sides.ts';
import { CUSTOMERS, OFFICES, PRODUCTS } from './dimensions.ts';
import { amount, below, dayOf, during, fraction, nth, oneOf } from './random.ts';
import { type DemoTable, numbers } from './table.ts';

const ROWS = 30_000;
const ROWS_PER_INVOICE = 6;
const INVOICE = `(i // ${ROWS_PER_INVOICE})`;

// Lyon has every tenth invoice. 891 of its 3,000 rows drift: 2.97% of the table.
const OFFICE = `${INVOICE} % ${OFFICES.length}`;
const ROW_IN_OFFICE = `(${INVOICE} // ${OFFICES.length} * ${ROWS_PER_INVOICE} + i % ${ROWS_PER_INVOICE})`;
const DRIFTS = `${OFFICE} = 0 AND ${ROW_IN_OFFICE} * 1237 % 3000 < 891`;

/** Each measure with its size relative to the line's value. */
const MEASURES = Object.entries({
  price: 1,
  list_price: 1.18,
  net_amount: 0.91,
  gross_amount: 1.09,
  discount: 0.09,
  rebate: 0.02,
  tax: 0.18,
  freight: 0.04,
  duty: 0.015,
  insurance: 0.004,
  handling: 0.01,
  surcharge: 0.006,
  material_cost: 0.37,
  labour_cost: 0.14,
  overhead_cost: 0.08,
  standard_cost: 0.59,
  landed_cost: 0.64,
  margin: 0.27,
  commission: 0.03,
  royalty: 0.012,
  warranty_reserve: 0.008,
  returns_reserve: 0.011,
  deferred_revenue: 0.2,
  recognised_revenue: 0.71,
});
/** Each measure is stated in every one of these currencies, at about this rate. */
const CURRENCIES = Object.entries({ local: 1, eur: 0.97, usd: 1.08, gbp: 0.85, eur_budget: 0.95, usd_budget: 1.1 });

function measures(side: Side): string[] {
  return MEASURES.flatMap(([measure, size]) =>
    CURRENCIES.map(([currency, rate]) => {
      const name = `${measure}_${currency}`;
      const value = `line_value * ${(size * rate).toFixed(6)}::DOUBLE${currency === 'local' ? '' : ' * fx'}`;
      if (side === 'old') return `${value} AS ${name}`;
      const drift = name === 'price_local' ? ` * CASE WHEN ${DRIFTS} THEN 1.05 ELSE 1 END` : '';
      return `CAST(${value}${drift} AS DECIMAL(18,6)) AS ${name}`;
    }),
  );
}

export const INVOICE_TABLE: DemoTable = {
  name: 'fact_invoice',
  story: '157 columns. DOUBLE became DECIMAL(18,6), which is only rounding, but 2.97% of prices are 5% too high.',
  tier: 1,
  dateColumn: 'invoice_date',
  key: ['invoice_number', 'line_item_number', 'ship_to_sequence_number'],
  select: (side) => `SELECT 'INV-' || (2500001 + ${INVOICE}) AS invoice_number,
    CAST(i % ${ROWS_PER_INVOICE} // 2 + 1 AS INTEGER) AS line_item_number,
    CAST(i % 2 + 1 AS INTEGER) AS ship_to_sequence_number,
    ${dayOf(ROWS / ROWS_PER_INVOICE, INVOICE)} AS invoice_date, ${nth(OFFICES, OFFICE)} AS office,
    1 + ${below(CUSTOMERS, 41, INVOICE)} AS customer_id, 'SKU-' || (10000 + ${below(PRODUCTS, 42, 'i // 2')}) AS sku,
    ${oneOf(['direct', 'partner', 'web'], 43, INVOICE)} AS channel, 1 + ${below(40, 44)} AS quantity,
    ${measures(side).join(', ')},
    ${oneOf(['net 15', 'net 30', 'net 60'], 45, INVOICE)} AS payment_terms, invoice_date + 30 AS due_date,
    ${below(25, 46, INVOICE)} = 0 AS is_intercompany, ${during('invoice_date', 47)} AS posted_at
    FROM (SELECT i, ${amount(20, 9000, 48)} AS line_value, 0.98 + 0.04 * ${fraction(49, INVOICE)} AS fx
      FROM ${numbers(side, ROWS)})`,
  expected: { status: 'FAIL', verdicts: { price_local: 'systemic' } },
};
