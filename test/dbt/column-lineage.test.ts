import { describe, expect, it } from 'vitest';
import { ProjectSql } from '../../src/dbt/sql/project-sql.ts';
import { ANY, ROWS, upstreamOf } from '../../src/model/sql-graph.ts';
import { runSql } from '../support/duck.ts';
import { manifestOf, model } from './manifests.ts';

const TABLES = {
  o: { id: 'range', c_id: 'range % 7', qty: '1 + range % 5', price: '10 + range * 3 % 17', day: 'range * 5 % 11' },
  c: { c_id: 'range', tier: 'range % 3', credit: '4 + range * 2' },
};
const ROW_COUNTS = { o: 40, c: 6 };

async function read(sql: string, { adapter = 'duckdb', raw = false } = {}) {
  const parents = Object.keys(TABLES).filter((name) => new RegExp(`\\b${name}\\b`).test(sql));
  const own = model('m', parents, raw ? { raw_code: sql } : { compiled_code: sql });
  const tables = Object.keys(TABLES).map((name) =>
    model(name, [], { raw_code: `select ${Object.keys(TABLES[name])}` }),
  );
  const graph = await ProjectSql.open(await manifestOf([...tables, own], { adapter }));
  const inputsOf = (...parts: string[]) => {
    const uses = upstreamOf(graph, 'model.shop.m', parts, ({ stage }) => Boolean(graph.step(stage)));
    const names = uses
      .filter(({ stage }) => !graph.step(stage))
      .map(({ stage, part }) => [stage.slice('model.shop.'.length), part])
      // A name that could be either table's is asked of both.
      .filter(([table, part]) => part === ROWS || part === ANY || part in TABLES[table]);
    return [...new Set(names.map((name) => name.join('.')))].sort();
  };
  return { inputsOf, whyUnread: () => graph.whyUnread('model.shop.m') };
}

/** Each query has a column `x`. After it comes exactly what `x` is made from. */
const QUERIES = {
  'an expression': ['select id, qty // price as x from o', 'o.price o.qty'],
  'stars through CTEs': [
    'with a as (select * from o), b as (select *, qty + 1 as x from a) select b.* from b',
    'o.qty',
  ],
  'a name that a CTE gives to something else': [
    'with a as (select id, price as qty from o) select id, qty as x from a',
    'o.price',
  ],
  'a CTE called like its table': ['with o as (select id, day as qty from main.o) select qty as x from o', 'o.day'],
  'EXCLUDE and REPLACE': [
    'with a as (select * exclude (qty), day as qty from o) select price as x from (select * replace (qty as price) from a)',
    'o.day',
  ],
  'column lists': ['with a(p, q) as (select qty, price from o) select z as x from a as t(y, z)', 'o.price'],
  'an alias of the same SELECT': ['select qty * 2 as twice, twice + day as x from o', 'o.day o.qty'],
  'the same over a subquery with no name': [
    'select qty * 2 as twice, twice + day as x from (select * from o)',
    'o.day o.qty',
  ],
  'a left join that it takes nothing from': [
    'select o.id, price as x, credit from o left join c on c.c_id = o.c_id',
    'o.price',
  ],
  'the joined table': [
    'select o.id, credit as x from o left join c on c.c_id = o.c_id and tier > 0',
    'c.(rows) c.c_id c.credit c.tier o.c_id',
  ],
  USING: ['select id, credit as x from o join c using (c_id)', 'c.(rows) c.c_id c.credit o.c_id'],
  'a join in WHERE': [
    'select id, credit as x from o, c where c.c_id = o.c_id and qty > 1',
    'c.(rows) c.c_id c.credit o.c_id',
  ],
  'an aggregate': ['select day, sum(price) as x from o where qty > 1 group by 1', 'o.(rows) o.day o.price o.qty'],
  'a count over a join': [
    'select day, count(*) as x from o join c on c.c_id = o.c_id where tier = 1 group by all',
    'c.(rows) c.c_id c.tier o.(rows) o.c_id o.day',
  ],
  'GROUP BY an alias, and HAVING': [
    'select day % 2 as odd, max(price) as x from o group by odd having sum(qty) > 60',
    'o.(rows) o.day o.price o.qty',
  ],
  'a named window': [
    'select id, sum(qty) over w as x from o window w as (partition by day order by id)',
    'o.(rows) o.day o.id o.qty',
  ],
  'a correlated subquery': [
    'select id, (select credit from c where c.c_id = o.c_id) as x from o',
    'c.(rows) c.c_id c.credit o.c_id',
  ],
  'IN and EXISTS': [
    'select count(*) as x from o where qty in (select tier from c) and exists (select * from c where credit = price)',
    'c.(rows) c.credit c.tier o.(rows) o.price o.qty',
  ],
  'a UNION, by position': [
    'select qty as x, day as y from o union all select credit as y, tier as x from c',
    'c.credit o.qty',
  ],
  'a count of distinct rows': ['select count(*) as x from (select distinct qty, day from o)', 'o.(rows) o.day o.qty'],
  'a count of the top rows': [
    'select sum(qty) as x from (select * from o order by price, id limit 5)',
    'o.(rows) o.id o.price o.qty',
  ],
  QUALIFY: [
    'select sum(qty) as x from (select * from o qualify row_number() over (partition by day order by id) = 1)',
    'o.(rows) o.day o.id o.qty',
  ],
  UNNEST: ['select id, v as x from o cross join unnest([qty, day]) as t(v)', 'o.day o.qty'],
  'a field of a struct': ['with a as (select struct_pack(f := day) as s, qty from o) select s.f as x from a', 'o.day'],
  'a lateral subquery': ['select id, l.v as x from o, lateral (select qty + 1 as v) as l', 'o.qty'],
  PIVOT: ['select "1" as x from o pivot (sum(price) for qty in (1, 2))', 'o.(any)'],
  'a recursive CTE': [
    'with recursive r(x, n) as (select qty, day from o union all select x + n, n - 1 from r where n > 0) select x from r',
    'o.(rows) o.day o.qty',
  ],
};

/** The query's `x` when each value of one column is changed, or when some rows are lost. */
function valuesOf(sql: string, changed = '') {
  const tables = Object.entries(TABLES).map(([table, columns]) => {
    const list = Object.entries(columns).map(
      ([name, value]) => `${changed === `${table}.${name}` ? `(${value}) * 7 % 13 + 1` : value} AS ${name}`,
    );
    const kept = changed === `${table}.${ROWS}` ? 'range % 3 <> 1' : 'true';
    return `CREATE TABLE ${table} AS SELECT ${list} FROM range(${ROW_COUNTS[table]}) WHERE ${kept};`;
  });
  return runSql(`${tables.join('')} SELECT x FROM (${sql}) ORDER BY x`);
}

describe.each(Object.entries(QUERIES))('%s', (_, [sql, expected]) => {
  it('is followed to its inputs', async () => {
    expect((await read(sql)).inputsOf('x')).toEqual(expected.split(' '));
  });

  it('gives the same values on DuckDB whatever else is changed', async () => {
    const inputs = (await read(sql)).inputsOf('x', ROWS);
    const all = Object.entries(TABLES).flatMap(([table, columns]) =>
      inputs.includes(`${table}.${ANY}`) ? [] : [...Object.keys(columns), ROWS].map((part) => `${table}.${part}`),
    );
    const unchanged = await valuesOf(sql);
    expect(unchanged).not.toEqual([]);
    for (const other of all.filter((name) => !inputs.includes(name)))
      expect(await valuesOf(sql, other), other).toEqual(unchanged);
  });
});

it.each([
  ['databricks', 'select * except (x), `Day` as x from (select *, qty as x from `main`.`analytics`.`o`)', 'o.day'],
  ['databricks', 'select e as x from o lateral view explode(array(qty)) t as e', 'o.qty'],
  ['databricks', "select '😀😀', transform(array(qty), v -> v + day) as x from o;", 'o.day o.qty'],
  ['athena', 'select "Price" as x from "awsdatacatalog"."analytics"."O" o', 'o.price'],
  ['some_other_engine', 'select price as x from o', 'o.price'],
])('reads SQL for %s: %s', async (adapter, sql, expected) => {
  expect((await read(sql, { adapter })).inputsOf('x')).toEqual(expected.split(' '));
});

it.each(['x + 1 as x, y, price', '*'])('follows a chain of 150 CTEs that select %s', async (list) => {
  const chain = Array.from({ length: 150 }, (_, at) => `s${at + 1} as (select ${list} from s${at})`);
  const sql = `with s0 as (select *, qty as x, day as y from o), ${chain.join()} select * from s150`;
  expect((await read(sql)).inputsOf('x', 'price')).toEqual(['o.price', 'o.qty']);
});

it('loses only the step that it cannot read', async () => {
  const sql = 'with a as (select !tier as t from c), b as (select qty as x, t as y from o, a) select * from b';
  const { inputsOf, whyUnread } = await read(sql, { adapter: 'databricks' });
  expect([inputsOf('x'), inputsOf('y')]).toEqual([['o.qty'], [`c.${ANY}`]]);
  expect(whyUnread()).toContain('stops at line 1');
});

it('reads a model that was never compiled, if its Jinja only names tables', async () => {
  const sql = "{{ config(tags=['a']) }} {# note #} select qty as x from {{ ref('o') }}";
  expect((await read(sql, { raw: true })).inputsOf('x')).toEqual(['o.qty']);
});

it.each([
  ["select {{ cents('qty') }} as x from {{ ref('o') }}", true, 'dbt compile'],
  ['select qty as x\nfrom from o', false, 'stops at line 2'],
  ['select (qty as x from o', false, 'never closed'],
  ['select qty as y from o', false, 'has no column x'],
  ['select 1 as x -- depends_on: o', false, 'does not name o'],
])('takes %s to depend on the whole table, and says why', async (sql, raw, why) => {
  const { inputsOf, whyUnread } = await read(sql, { raw });
  expect(inputsOf('x')).toEqual([`o.${ANY}`]);
  expect(whyUnread()).toContain(why);
});
