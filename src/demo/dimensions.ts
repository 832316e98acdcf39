import { amount, below, money, nth, oneOf } from './random.ts';
import { type DemoTable, numbers } from './table.ts';

export const CUSTOMERS = 20_000;
export const PRODUCTS = 2_400;
export const OFFICES = ['Lyon', 'Paris', 'Berlin', 'Madrid', 'Milan', 'Dublin', 'Kraków', 'Malmö', 'Porto', 'Vienna'];
const COUNTRIES = ['FR', 'FR', 'DE', 'ES', 'IT', 'IE', 'PL', 'SE', 'PT', 'AT'];
const NAMES = [
  'Alder',
  'Boréal',
  'Cobalt',
  'Dunmore',
  'Estrela',
  'Fjäll',
  'Granite',
  'Halden',
  'Ibex',
  'Juniper',
  '青葉',
];
const TRADES = ['Logistics', 'Foods', 'Robotics', 'Textiles', 'Marine', 'Health', 'Energy', 'Print'];
const company = `${oneOf(NAMES, 1)} || ' ' || ${oneOf(TRADES, 2)} || ' ' || ${oneOf(['SA', 'GmbH', 'Ltd', 'AB'], 3)}`;

export const DIMENSIONS: readonly DemoTable[] = [
  {
    name: 'dim_customer',
    story: 'Clean: the same rows in another order.',
    tier: 1,
    key: ['customer_id'],
    select: (side) => `SELECT i + 1 AS customer_id, ${company} AS customer_name, ${oneOf(COUNTRIES, 4)} AS country,
      ${oneOf(['Enterprise', 'Mid-market', 'Small business', 'Public sector'], 5)} AS segment,
      CASE WHEN ${below(8, 6)} > 0 THEN ${money(1000, 250_000, 7)} END AS credit_limit,
      ${below(12, 8)} > 0 AS is_active, DATE '2018-01-01' + ${below(2500, 9)} AS customer_since
      FROM ${numbers(side, CUSTOMERS)}`,
    expected: { status: 'PASS' },
  },
  {
    name: 'dim_product',
    story: 'Clean, with a list column. No key is pinned, so driftscope guesses one.',
    tier: 2,
    key: ['sku'],
    guessKey: true,
    select: (side) => `SELECT 'SKU-' || (10000 + i) AS sku,
      ${oneOf(['Valve', 'Pump', 'Sensor', 'Filter', 'Bearing', 'Relay'], 11)} || ' ' || (10 + ${below(90, 12)}) AS product_name,
      ${money(4, 900, 13)} AS list_price, round(${amount(0.05, 40, 14)}, 2) AS weight_kg,
      [${oneOf(['steel', 'brass', 'polymer'], 15)}, ${oneOf(['indoor', 'outdoor'], 16)}] AS tags
      FROM ${numbers(side, PRODUCTS)}`,
    expected: { status: 'PASS' },
  },
  {
    name: 'dim_office',
    story: 'Clean.',
    tier: 3,
    key: ['office'],
    guessKey: true,
    select: (side) => `SELECT ${nth(OFFICES, 'i')} AS office, ${nth(COUNTRIES, 'i')} AS country,
      20 + 5 * ${below(8, 21)} AS headcount FROM ${numbers(side, OFFICES.length)}`,
    expected: { status: 'PASS' },
  },
  {
    name: 'dim_supplier',
    story: 'The new model no longer trims names, so a few end in a space.',
    tier: 3,
    key: ['supplier_id'],
    guessKey: true,
    select: (side) => `SELECT 500 + i AS supplier_id,
      ${company} || ${side === 'new' ? "CASE WHEN i % 47 = 3 THEN ' ' ELSE '' END" : "''"} AS supplier_name,
      ${oneOf(COUNTRIES, 31)} AS country, 15 * (1 + ${below(4, 32)}) AS payment_days FROM ${numbers(side, 800)}`,
    expected: { status: 'FAIL', verdicts: { supplier_name: 'values' } },
  },
];
