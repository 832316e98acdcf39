// A migration in which every table fails at first, and four things are really wrong.
import type { Side } from '../model/sides.ts';
import { amount, below, dayOf, during, money, oneOf } from './random.ts';
import { type DemoTable, numbers } from './table.ts';

export const MESSY_CONFIG = `# A made-up shop, exported before and after a move in which names, types and spellings changed.
# Start with: driftscope suggest
version: 1

environments:
  messy:
    old: { type: files, path: old } # each file is a table
    new: { type: files, path: new }
`;

/** A side that has no name for the table lacks it. */
export type MessyTable = Pick<DemoTable, 'select'> & { readonly names: { readonly [Each in Side]?: string } };

const CUSTOMERS = 2_000;
const ORDERS = 30_000;
const VIEWS = 36_500;

/** SQL that differs between the sides. */
const on = (side: Side, old: string, next: string) => (side === 'old' ? old : next);
const same = (name: string) => ({ old: name, new: name });
const legacy = (name: string) => ({ old: `legacy_${name}`, new: name });

const loadedAt = (side: Side) => `TIMESTAMP '${on(side, '2026-01-02 03:10:00', '2026-02-14 09:42:17')}' AS _loaded_at`;
const customerKey = (side: Side, customer: string) =>
  `${on(side, 'md5', 'sha256')}('customer ' || (${customer})) AS customer_sk`;
const asTextInOld = (side: Side, sql: string) => on(side, `CAST(${sql} AS VARCHAR)`, sql);

export const MESSY_TABLES: readonly MessyTable[] = [
  {
    names: same('dim_customer'),
    select(side) {
      const email = `${oneOf(['Ada', 'Noor', 'Kenji', 'ines', 'olu'], 1)} || i || '@example.com'`;
      return `SELECT 1000 + i AS customer_id, ${customerKey(side, 'i')}, ${on(side, email, `lower(${email})`)} AS email,
        ${asTextInOld(side, `DATE '2019-01-01' + ${below(2000, 2)}`)} AS signed_up_on,
        CAST(${below(9, 3)} > 0 AS ${on(side, 'INTEGER', 'BOOLEAN')}) AS is_active, ${loadedAt(side)}
        FROM ${numbers(side, CUSTOMERS)}`;
    },
  },
  {
    names: legacy('dim_store'),
    select(side) {
      const [opens, closes] = [`(7 + ${below(3, 11)})`, `(18 + ${below(4, 12)})`];
      const hours = on(
        side,
        `'{"opens":' || ${opens} || ',"closes":' || ${closes} || '}'`,
        `'{"closes": ' || ${closes} || ', "opens": ' || ${opens} || '}'`,
      );
      return `SELECT 1 + i AS store_id, round(${amount(41, 60, 13)}, 5) AS ${on(side, 'geoLat', 'geo_lat')},
        round(${amount(-9, 24, 14)}, 5) AS ${on(side, 'geoLon', 'geo_lon')}, ${hours} AS opening_hours, ${loadedAt(side)}
        FROM ${numbers(side, 120)}`;
    },
  },
  {
    names: same('dim_product'),
    select(side) {
      const tags = `[${oneOf(['steel', 'brass', 'polymer'], 21)}, ${oneOf(['indoor', 'outdoor'], 22)}, 'stocked']`;
      // The fault: one product has lost a tag.
      const reordered = `CASE WHEN i = 417 THEN ${tags}[1:2] WHEN i % 5 = 0 THEN list_reverse(${tags}) ELSE ${tags} END`;
      return `SELECT 'SKU-' || (10000 + i) AS sku,
        ${oneOf(['Valve', 'Pump', 'Sensor', 'Filter'], 23)} || ' ' || (10 + ${below(90, 24)}) AS ${on(side, 'descr', 'product_name')},
        ${on(side, tags, reordered)} AS tags, ${money(4, 900, 25)} AS list_price, ${loadedAt(side)}
        FROM ${numbers(side, 870)}`;
    },
  },
  {
    names: legacy('fct_order'),
    select(side) {
      const customer = below(CUSTOMERS, 31);
      // The fault: some orders from the phone line went to the next customer.
      const moved = `CASE WHEN i % 96 = 7 THEN (${customer} + 1) % ${CUSTOMERS} ELSE ${customer} END`;
      const total = amount(5, 2000, 32);
      return `SELECT 500000 + i AS order_id, ${customerKey(side, on(side, customer, moved))},
        CASE WHEN i % 8 = 7 THEN 'phone' ELSE ${oneOf(['web', 'store'], 33)} END AS channel,
        ${asTextInOld(side, during(dayOf(ORDERS), 34))} AS ordered_at,
        ${on(side, total, `CAST(${total} AS DECIMAL(18,2))`)} AS ${on(side, '"Order Total"', 'order_total')}, ${loadedAt(side)}
        FROM ${numbers(side, ORDERS)}`;
    },
  },
  {
    names: same('fct_payment'),
    select(side) {
      const id = `CAST(md5('payment ' || i) AS UUID)`;
      const fee = money(0.2, 30, 41);
      // The fault: fees in pounds are now in pence.
      return `SELECT ${on(side, `upper(CAST(${id} AS VARCHAR))`, id)} AS payment_id,
        CASE WHEN i % 20 = 3 THEN 'GBP' ELSE ${oneOf(['EUR', 'SEK', 'PLN'], 42)} END AS currency,
        ${money(5, 2000, 43)} AS paid, ${on(side, fee, `CAST(${fee} * CASE WHEN i % 20 = 3 THEN 100 ELSE 1 END AS DECIMAL(14,2))`)} AS fee,
        ${loadedAt(side)} FROM ${numbers(side, 24_000)}`;
    },
  },
  {
    names: same('fct_page_view'),
    // The new side is two days behind. The fault: it has also lost seven earlier rows.
    select: (
      side,
    ) => `SELECT i AS view_id, ${dayOf(VIEWS)} AS viewed_on, ${oneOf(['home', 'search', 'basket'], 51)} AS page,
      ${asTextInOld(side, below(600, 52))} AS seconds_on_page, ${loadedAt(side)}
      FROM ${numbers(side, VIEWS)} WHERE ${on(side, 'TRUE', `i < ${VIEWS - 200} AND i % 5200 <> 77`)}`,
  },
  {
    names: same('fct_refund'),
    select: (side) => `SELECT 1 + i AS refund_id, ${customerKey(side, below(CUSTOMERS, 61))},
      ${asTextInOld(side, money(5, 400, 62))} AS refunded, ${loadedAt(side)} FROM ${numbers(side, 1_500)}`,
  },
  {
    names: { old: 'dim_campaign' },
    select: (side) => `SELECT 1 + i AS campaign_id, ${money(500, 90_000, 71)} AS budget FROM ${numbers(side, 40)}`,
  },
];
