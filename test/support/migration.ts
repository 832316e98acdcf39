// A seeded migration: harmless changes in every table, over a few real faults whose counts follow from how they are made.
import { expect } from 'vitest';
import { randomFrom } from './property/random.ts';

/** DuckDB SQL over the row number `i`. `names` is for a column that was renamed. */
type Column = { name: string; old: string; new: string; oldName?: string; onlyNew?: boolean };

const below = (limit: number, salt: string) => `(hash(i, '${salt}') % ${limit})::INT`;
const money = (salt: string) => `((100 + ${below(90_000, salt)}) / 100)::DECIMAL(12,2)`;
const exact = (salt: string) => `(1 + ${below(900_000_000, salt)} / 1000003)`;
const moment = (salt: string) => `(TIMESTAMP '2025-01-01' + to_seconds(${below(30_000_000, salt)}))::TIMESTAMP_MS`;
const day = (salt: string) => `(DATE '2025-01-01' + ${below(365, salt)})`;
const tags = `['t' || ${below(9, 't')}, 'u' || ${below(9, 'u')}, 'v']`;
const parent = '(i * 7 % 20)';
const json = (count: string) => ({
  old: `'{"a":' || ${below(50, 'j')} || ',"b":[1,"x"]}'`,
  new: `'{"b": [1.0, "x"], "a": ' || (${below(50, 'j')} + ${count}) || '}'`,
});
const same = (sql: string) => ({ old: sql, new: sql });
const asText = (sql: string) => ({ old: `(${sql})::VARCHAR`, new: sql });
const loaded = (at: string) => `TIMESTAMP_MS '${at}'`;

/** `wrong` is 1 in the rows that have a real fault beneath the change, and otherwise 0. */
const HARMLESS: Record<string, (wrong: string) => Omit<Column, 'name'>> = {
  customer_sk: (wrong) => ({ old: `md5('c' || ${parent})`, new: `sha256('c' || (${parent} + ${wrong}) % 20)` }),
  region_key: (wrong) => ({ old: `md5('r' || ${parent})`, new: `(hash((${parent} + ${wrong}) % 20) >> 1)::BIGINT` }),
  tags: (wrong) => ({
    old: tags,
    new: `CASE WHEN ${wrong} = 1 THEN list_append(${tags}, 'v') WHEN i % 3 = 0 THEN list_reverse(${tags}) ELSE ${tags} END`,
  }),
  payload: json,
  amount: (wrong) => ({ old: exact('a'), new: `(${exact('a')} + ${wrong} * 0.02)::DECIMAL(18,2)` }),
  geo_lat: (wrong) => ({ oldName: 'geoLat', old: exact('g'), new: `${exact('g')} + ${wrong}` }),
  order_total: (wrong) => ({
    oldName: 'ordertotal',
    old: exact('o'),
    new: `(${exact('o')} + ${wrong})::DECIMAL(18,3)`,
  }),
  description: (wrong) => ({
    oldName: 'txt',
    old: `'item ' || ${below(500, 'd')}`,
    new: `'item ' || (${below(500, 'd')} + ${wrong})`,
  }),
  sold_on: (wrong) => ({ old: `${day('s')}::VARCHAR`, new: `${day('s')} + ${wrong}` }),
  seen_at: (wrong) => ({ old: `${moment('m')}::VARCHAR`, new: `(${moment('m')} + to_hours(${wrong}))::TIMESTAMP_MS` }),
  quantity: (wrong) => ({ old: `repeat('0', ${wrong}) || (1 + ${below(90, 'q')})`, new: `1 + ${below(90, 'q')}` }),
  price: (wrong) => ({ old: `(${money('p')} + ${wrong})::VARCHAR`, new: money('p') }),
  is_active: (wrong) => ({ old: `${below(2, 'b')}`, new: `${below(2, 'b')} + ${wrong} = 1` }),
  is_test: (wrong) => ({ old: `(${below(2, 'x')} + ${wrong} = 1)::VARCHAR`, new: `${below(2, 'x')} = 1` }),
  token: (wrong) => ({ old: `md5('k' || i)::UUID::VARCHAR`, new: `unhex(md5('k' || (i + ${wrong})))` }),
  sizes: (wrong) => ({ old: `'[' || ${below(9, 'z')} || ', 5]'`, new: `[${below(9, 'z')}, 5 + ${wrong}]` }),
};

const everyRow = () => true;
const owner = (row: string) => `md5('o' || ${row})`;

/** Faults that look like a harmless change, each with the rows that it is in. No setting may be saved for them. */
const LOOKALIKES: Record<string, Omit<Column, 'name'> & { wrong(i: number): boolean }> = {
  fee: { old: money('f'), new: `(${money('f')} * 100)::DECIMAL(14,2)`, wrong: everyRow },
  account_id: { old: parent, new: `${parent} + 1000000`, wrong: everyRow },
  store_sk: { old: parent, new: `${parent} + 1000`, wrong: everyRow },
  created_at: { old: moment('c'), new: loaded('2026-02-14 09:42:17'), wrong: everyRow },
  _synced_at: { old: moment('y'), new: `(${moment('y')} + to_hours(1))::TIMESTAMP_MS`, wrong: everyRow },
  _ingested_at: { old: loaded('2026-01-02 03:10:00'), new: 'NULL::TIMESTAMP_MS', wrong: everyRow },
  status: { old: `['A', 'B', 'C'][1 + i % 3]`, new: `['open', 'paid', 'void'][1 + i % 3]`, wrong: everyRow },
  owner_key: { old: owner('i'), new: owner('CASE WHEN i % 50 = 1 THEN -i ELSE i END'), wrong: (i) => i % 50 === 1 },
  device_key: { old: owner('i'), new: owner('xor(i, 1)'), wrong: everyRow },
  tax: { old: `i + 0.128::DOUBLE`, new: `(i + 0.12)::DECIMAL(18,2)`, wrong: everyRow },
  weight: { old: `i + 0.25::DOUBLE`, new: 'i', wrong: everyRow },
  email: { old: `'Ada' || i`, new: `'ada' || i`, wrong: everyRow },
};

const KEYS = [
  { name: 'id', ...same('i') },
  { name: 'id', ...asText('i') },
  { name: 'row_id', oldName: 'rowid', ...same('i') },
];

export type MigratedTable = {
  name: string;
  oldName: string;
  old: string;
  new: string;
  /** The differing rows of each column, and the keys that the new side lacks. */
  faults: { columns: Record<string, number>; lost: number };
};

/** Every harmless change is in some table if `tables × perTable` is at least 16. */
export function migration(
  seed: number,
  { tables = 50, perTable = 4, faulty = 10, lookalikes = 12 } = {},
): MigratedTable[] {
  const random = randomFrom(seed);
  const kinds = random.shuffled(Object.keys(HARMLESS));
  const decoys = random.shuffled(Object.keys(LOOKALIKES)).slice(0, lookalikes);
  const places = random.shuffled(Array.from({ length: tables }, (_, index) => index));
  const [withFault, withLoss] = [places.slice(0, faulty), places.at(-1)];

  return Array.from({ length: tables }, (_, index) => {
    const rows = 2 * (200 + random.below(300));
    const isLost = (i: number) => index === withLoss && i % 90 === 11;
    const count = (test: (i: number) => boolean) =>
      Array.from({ length: rows }, (_, i) => i).filter((i) => test(i) && !isLost(i)).length;
    const faults = { columns: {}, lost: rows - count(everyRow) };

    const step = random.pick([37, 101, 307]);
    const harmless = Array.from({ length: perTable }, (_, at): Column => {
      const name = kinds[(index * perTable + at) % kinds.length];
      const isWrong = withFault.includes(index) && at === index % perTable;
      if (isWrong) faults.columns[name] = count((i) => i % step === 5);
      return { name, ...HARMLESS[name](isWrong ? `(i % ${step} = 5)::INT` : '0') };
    });
    const own = decoys.filter((_, at) => places[(faulty + (at >> 1)) % tables] === index);
    for (const name of own) faults.columns[name] = count(LOOKALIKES[name].wrong);
    const columns: Column[] = [
      KEYS[index % KEYS.length],
      { name: 'note', ...same(`'t${index} ' || ${below(40, 'n')}`) },
      ...harmless,
      ...own.map((name) => ({ name, ...LOOKALIKES[name] })),
      { name: '_loaded_at', old: loaded('2026-01-02 03:10:00'), new: loaded(`2026-02-14 09:${10 + (index % 50)}:00`) },
      ...(index % 4 === 1
        ? [{ name: '_airbyte_extracted_at', ...same(loaded('2026-02-14 09:00:00')), onlyNew: true }]
        : []),
    ];

    const name = `fct_${index}`;
    const before = columns
      .filter(({ onlyNew }) => !onlyNew)
      .map((each) => `${each.old} AS "${each.oldName ?? each.name}"`);
    const after = columns.map((each) => `${each.new} AS "${each.name}"`);
    return {
      name,
      oldName: index === 1 ? 'tbl_sales' : index % 2 === 0 ? `legacy_${name}` : name,
      old: `SELECT ${before.join(', ')} FROM range(${rows}) r(i)`,
      new: `SELECT ${after.join(', ')} FROM range(${rows}) r(i) ${index === withLoss ? 'WHERE i % 90 <> 11' : ''} ORDER BY hash(i)`,
      faults,
    };
  });
}

/** The report of a run has every table, and no difference but the real faults. */
export function expectOnlyFaults(report, tables: readonly MigratedTable[]) {
  const found = report.tables.map(({ name, status, error, key, columns }) => {
    const wrong = columns.filter(
      ({ differing_rows, verdict }) => differing_rows > 0 || ['missing', 'not_compared'].includes(verdict),
    );
    const counts = Object.fromEntries(
      wrong.map((column) => [column.name, column.estimated ? 'estimated' : column.differing_rows]),
    );
    return [name, { status, error, columns: counts, lost: key?.only_old, added: key?.only_new }];
  });
  const expected = tables.map(({ name, faults }) => {
    const differs = faults.lost > 0 || Object.keys(faults.columns).length > 0;
    return [name, { status: differs ? 'FAIL' : 'PASS', error: undefined, ...faults, added: 0 }];
  });
  expect(Object.fromEntries(found)).toEqual(Object.fromEntries(expected));
}
