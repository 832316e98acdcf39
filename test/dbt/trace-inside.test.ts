import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { traceTable } from '../../src/project/trace/trace.ts';
import { randomFrom } from '../support/property/random.ts';
import { EPHEMERAL, lineOf, migrated, ported, ref } from './migrated.ts';

const ORDERS = `select range as id, range % 50 as user_id, 1 + range % 7 as qty, 100 + range * 37 % 900 as cents,
  date '2026-01-01' + cast(range % 90 as int) as day, 5 as note from range(900)`;

const MODEL = `
{{ config(materialized='table') }}

-- Priced orders; it's (with) a comment, and an emoji 😀.
with base as (
    select * from ${ref('orders')}
    where qty > 0
        and cents between 1 and 5000
),

"Priced Rows" as (
    select
        id,
        user_id,
        day,
        case
            when qty > 3 and cents > 0 then cents * 2
            else cents
        end as gross,
        cents // qty as unit,
        isodow(day) as weekday
    from base
),

fees as (
    select id, gross + 30 as charged, unit, weekday, user_id from "Priced Rows"
)

select id, user_id, charged, unit, weekday, charged - unit as margin from fees`;

async function stepOf(models, { column = undefined, ...options } = {}) {
  const { roots } = await (await migrated({ orders: ORDERS, ...models }, options)).trace('t', column);
  expect(roots.map(({ table }) => table)).toEqual(['t']);
  const { step, stopped, cuts } = roots[0].inside;
  return { ...step, stopped, cuts, ran: cuts.filter(({ cost }) => cost).length };
}

describe('a changed expression', () => {
  it.each([
    ['cents * 2', 'cents * 3', 'Priced Rows', 'cents * 2', undefined],
    ['cents // qty', 'cents / qty', 'Priced Rows', 'as unit', 'integer_division'],
    ['isodow(day)', 'dayofweek(day)', 'Priced Rows', 'as weekday', 'day_of_week'],
    ['gross + 30', 'gross / 100 + 30', 'fees', 'as charged', undefined],
    ['1 and 5000', '1 and 500', 'base', 'between', undefined],
    ['charged - unit', 'charged + unit', 't', 'as margin', undefined],
  ])('is found where %s became %s', async (from, to, name, text, corner) => {
    const t = ported(MODEL, from, to);
    const step = await stepOf({ t });
    const place = { file: 'models/t.sql', line: lineOf(MODEL, text) };
    expect(step).toMatchObject({ name, old: place, new: place });
    expect([step.old.code, step.new.code]).toEqual([expect.stringContaining(from), expect.stringContaining(to)]);
    expect(step.corner?.id).toBe(corner);
  });

  it('is shown whole, and alone', async () => {
    const step = await stepOf({ t: ported(MODEL, 'cents * 2', 'cents * 3') });
    expect(step.new.code).toBe('case\n    when qty > 3 and cents > 0 then cents * 3\n    else cents\nend as gross');
    expect((await stepOf({ t: ported(MODEL, '1 and 5000', '1 and 500') })).new.code).toBe('cents between 1 and 500');
  });
});

it('shows a filter that the new SQL lacks', async () => {
  const step = await stepOf({ t: ported(MODEL.replace('qty > 0', 'qty > 1'), 'qty > 1\n        and ', '') });
  expect(step).toMatchObject({ name: 'base', old: { code: 'qty > 1' }, new: { line: lineOf(MODEL, 'with base') } });
});

it('finds the line in a step that the parser cannot read', async () => {
  const t = ported(
    MODEL.replace('id,\n        user_id,', 'id,\n        user_id, (3!) as six,'),
    'cents // qty',
    'cents / qty',
  );
  const { roots, steps } = await (await migrated({ orders: ORDERS, t })).trace('t');
  expect(steps.at(-1).unread).toContain('the SQL parser stops');
  expect(roots[0].inside.step).toMatchObject({ name: 'Priced Rows', new: { line: lineOf(MODEL, 'as unit') } });
});

it('finds the step that lost a column', async () => {
  const t = ported(
    MODEL.replace(/select id, user_id, charged.*/, 'select * from fees'),
    'weekday, user_id from',
    'user_id from',
  );
  expect(await stepOf({ t })).toMatchObject({
    name: 'fees',
    column: 'weekday',
    old: { code: 'weekday' },
    new: { code: '' },
  });
});

it('lists a second change that the column passes through', async () => {
  const sql = `select user_id as id,\n  sum(cents) as total\nfrom ${ref('orders')}\nwhere qty > 1\ngroup by 1`;
  const t = { old: sql, new: sql.replace('(cents)', '(coalesce(cents, 0))').replace('> 1', '> 2') };
  const step = await stepOf({ t });
  expect([step.new, ...step.alsoChanged].map(({ line }) => line).sort()).toEqual([2, 4]);
});

it('names the step in every format, and refuses one manifest for both sides', async () => {
  const models = { orders: ORDERS, t: ported(MODEL, '+ 30', '+ 31') };
  const { cli } = await migrated(models);
  for (const format of ['html', 'junit']) {
    expect((await cli('trace', 't', '--format', format)).stdout).toContain(`models/t.sql:${lineOf(MODEL, '+ 30')}`);
  }
  const same = await migrated(models, { dbt: { old_manifest: 'new/target/manifest.json' } });
  expect(await same.cli('trace', 't')).toMatchObject({ code: 2, stderr: expect.stringContaining('are both') });
});

it('takes a model with no CTEs for its own single step', async () => {
  const t = ported(`select\n  id,\n  qty * 2 as pairs\nfrom ${ref('orders')}`, '* 2', '* 3');
  expect(await stepOf({ t })).toMatchObject({ name: 't', column: 'pairs', new: { line: 3 }, ran: 1 });
});

it('finds a group that is computed differently', async () => {
  const sql = `with by_day as (\nselect\n  sum(cents) as cents,\n  isodow(day) as id\nfrom ${ref('orders')} group by 2)\nselect * from by_day`;
  const step = await stepOf({ t: ported(sql, 'isodow', 'dayofweek') });
  expect(step).toMatchObject({ name: 'by_day', new: { line: 4 }, corner: { id: 'day_of_week' } });
});

it('finds a join condition under a sum', async () => {
  const sql = `with pairs as (
    select a.id, sum(b.cents) as earlier
    from ${ref('orders')} a
    left join ${ref('orders')} b
      on b.user_id = a.user_id
      and b.id < a.id
    group by a.id)
  select * from pairs`;
  expect(await stepOf({ t: ported(sql, '<', '<=') })).toMatchObject({
    name: 'pairs',
    new: { line: 6, code: 'b.id <= a.id' },
  });
});

describe('a change that is no expression', () => {
  const sql = `with halves as (
    select id, cents / 2 as half, qty from ${ref('orders')} where qty > 2
  ),
  both_kinds as (
    select distinct
      o.id // 2 as id,
      h.qty
    from ${ref('orders')} as o
    left outer join halves as h on h.id = o.id + 7
    union all
    select id // 2, 3 from halves
  )
  select id, count(*) as n, sum(qty) as qty from both_kinds group by id`;

  it.each([
    ['left outer join', 'join', 'join halves as h', 9],
    ['union all', 'union', 'union', 10],
    ['h.qty', 'o.qty', 'o.qty', 7],
    ['3 from halves', `3 from ${ref('orders')}`, 'main.orders', 11],
  ])('is found where %s became %s', async (from, to, code, line) => {
    expect(await stepOf({ t: ported(sql, from, to) })).toMatchObject({ name: 'both_kinds', new: { code, line } });
  });

  it('is found where DISTINCT was dropped', async () => {
    const t = ported(sql.replace('o.id // 2', 'o.id // 20'), 'select distinct', 'select');
    expect(await stepOf({ t })).toMatchObject({ name: 'both_kinds', old: { code: 'distinct', line: 5 } });
  });
});

it('blames a dropped filter before a division that both sides have', async () => {
  const sql = `select user_id as id,\n  sum(cents) / 100 as total\nfrom ${ref('orders')}\nwhere qty > 1\ngroup by 1`;
  const step = await stepOf({ t: ported(sql, 'where qty > 1\n', '') });
  expect(step).toMatchObject({ old: { code: 'qty > 1' }, corner: undefined });
});

it('finds the ordering that picks another row', async () => {
  const sql = `with ranked as (
    select user_id, id as order_id, cents,
      row_number() over (partition by user_id order by id) as position
    from ${ref('orders')}),
  firsts as (select user_id as id, cents from ranked where position = 1)
  select * from firsts`;
  expect(await stepOf({ t: ported(sql, 'by id)', 'by id desc)') })).toMatchObject({ name: 'ranked', new: { line: 3 } });
});

it('is not led astray by a step that differs in something else, or by too little', async () => {
  const orders = ported(
    ORDERS.replace('5 as note', '5 + 0 as note').replace('900 as cents', '900 + 0.00 as cents'),
    '0.00',
    '0.01',
  );
  orders.new = orders.new.replace('+ 0 as note', '+ 1 as note');
  const step = await stepOf({ orders, t: ported(MODEL, 'gross + 30', 'gross + 300') }, { column: 'charged' });
  expect(step).toMatchObject({ name: 'fees', new: { line: lineOf(MODEL, 'as charged') } });
});

it('looks inside a CTE that only the new side has, and past a column that was renamed on the way', async () => {
  const old = `with a as (select id, cents as c from ${ref('orders')}),\nb as (select id, c * 2 as x from a)\nselect * from b`;
  const next = `with a as (select id, cents as k from ${ref('orders')}),\n\nhelper as (select id, k * 3 as x from a),\nb as (select * from helper)\nselect * from b`;
  expect(await stepOf({ t: { old, new: next } })).toMatchObject({
    name: 'b',
    old: { line: 2, code: 'c * 2 as x' },
    new: { line: 3, code: 'k * 3 as x' },
  });
});

it("gives the file's line, not the compiled one", async () => {
  const sql = `{{ config(\n tags=[],\n materialized='table') }}\nselect\n  id,\n  {{ long() }} as a,\n  {{ fee() }} as fee,\n  qty + 1 as q\nfrom ${ref('orders')}`;
  const macros = {
    '{{ long() }}': '1\n+ 2\n+ 3',
    '{{ fee() }}': '\n(cents\n+ 5)\n',
    '{{ fee(2) }}': '\n(cents\n+ 6)\n',
  };
  expect(await stepOf({ t: ported(sql, 'qty + 1', 'qty + 2') }, { macros })).toMatchObject({ new: { line: 8 } });
  expect(await stepOf({ t: ported(sql, 'fee()', 'fee(2)') }, { macros })).toMatchObject({ new: { line: 7 } });
});

describe('across models', () => {
  const inner = `with counted as (\n  select id,\n    qty * 2 as pairs\n  from ${ref('orders')}\n)\nselect id, pairs + 1 as pairs from counted`;
  const outer = (from: string) => `with final as (select id, pairs * 10 as points from ${from})\nselect * from final`;
  const asCte = (name: string) => outer(name).replace('with', `with ${name} as (\n${inner}\n),`);

  it("follows an ephemeral model into that model's own file and CTEs", async () => {
    const sql = `${EPHEMERAL}\n${inner}`;
    const t = outer(ref('paired'));
    expect(await stepOf({ paired: ported(sql, '* 2', '* 3'), t })).toMatchObject({
      name: 'counted',
      new: { file: 'models/paired.sql', line: 4 },
    });
    expect(await stepOf({ paired: ported(sql, '+ 1', '+ 2'), t })).toMatchObject({
      name: 'paired',
      new: { file: 'models/paired.sql', line: 7 },
    });
  });

  it.each(['paired', 'int_paired'])('follows a CTE that became the staged model %s', async (name) => {
    const t = { old: asCte('paired'), new: outer(ref(name)) };
    expect(await stepOf({ [name]: { new: inner.replace('+ 1', '+ 2') }, t })).toMatchObject({
      name,
      old: { file: 'models/t.sql', line: 7 },
      new: { file: `models/${name}.sql`, line: 6 },
    });
    expect(await stepOf({ [name]: { new: inner.replace('* 2', '* 3') }, t })).toMatchObject({
      name: 'counted',
      new: { file: `models/${name}.sql`, line: 3 },
    });
  });

  it('does not take a staged model for a CTE whose name merely ends its own', async () => {
    const old = `with pairs as (select * from ${ref('orders')} where qty > 3),\nsums as (select user_id as id, sum(qty) as pairs from pairs group by 1)\nselect * from sums`;
    const staged = `select user_id as id,\n  max(qty) as pairs\nfrom ${ref('orders')} where qty > 3 group by 1`;
    const t = { old, new: `with sums as (select * from ${ref('int_user_pairs')}) select * from sums` };
    expect(await stepOf({ int_user_pairs: { new: staged }, t })).toMatchObject({
      name: 'sums',
      new: { file: 'models/int_user_pairs.sql', line: 2 },
    });
  });

  it('follows a staged model that became a CTE', async () => {
    const t = { old: outer(ref('stg_paired')), new: asCte('paired').replace('+ 1', '+ 2') };
    expect(await stepOf({ stg_paired: { old: inner }, t })).toMatchObject({
      name: 'paired',
      old: { file: 'models/stg_paired.sql', line: 6 },
      new: { file: 'models/t.sql', line: 7 },
    });
  });
});

describe('names no step', () => {
  it('for a table that was built from older SQL', async () => {
    const step = await stepOf({ t: MODEL }, { built: { t: MODEL.replace('+ 30', '+ 31') } });
    expect(step.name).toBeUndefined();
    expect(step.stopped).toContain('out of date');
  });

  it('where the SQL does not run, and stops trying', async () => {
    const t = ported(MODEL, 'qty > 0', 'no_such_function(qty)');
    const step = await stepOf({ t }, { built: { t: MODEL.replace('+ 30', '+ 31') } });
    expect(step).toMatchObject({ ran: 2, stopped: expect.stringContaining('no_such_function') });
    expect(step.name).toBeUndefined();
  });
});

it.each(['t', 'orders'])('shows no value of a cut when %s is masked', async (masked) => {
  const orders = ORDERS.replace('100 + range', '7654000 + range');
  const t = ported(MODEL.replace('5000', '1e9'), '+ 30', '+ 31');
  const { cli } = await migrated({ orders, t }, { tables: { [masked]: { mask: true } } });
  const { step } = JSON.parse((await cli('trace', 't', '--format', 'json')).stdout).trace.roots[0];
  expect(step).toMatchObject({ new: { code: 'gross + 31 as charged' }, examples: [] });
  const { stdout } = await cli('trace', 't');
  expect(stdout.split('#### What differs')[0]).not.toMatch(/7654|15308/);
});

it('follows the manifest as it is now, in a project that stays open', async () => {
  const { cwd, onProject } = await migrated({ orders: ORDERS, t: ported(MODEL, '+ 30', '+ 31') });
  const path = join(cwd, 'new/target/manifest.json');
  const { roots } = await onProject((project, signal) => {
    writeFileSync(path, readFileSync(path, 'utf8').replaceAll('+ 31', '+ 30'));
    return traceTable(project, 't', { signal });
  });
  expect(roots[0].inside.stopped).toContain('out of date');
});

const SEED = Number(process.env.TRACE_SEED ?? 1);
const COLUMNS = ['a', 'b', 'c'];

it.each(Array.from({ length: 12 }, (_, at) => SEED * 100 + at))(
  'bisects random model %i to its fault',
  async (seed) => {
    const { below, pick, chance } = randomFrom(seed);
    const steps = 2 + below(22);
    const fault = { step: 1 + below(steps), column: pick(COLUMNS) };
    const ctes = Array.from({ length: steps }, (_, at) => {
      const values = COLUMNS.map((name) => {
        const value = pick([name, `${name} + ${1 + below(9)}`, `${name} + ${pick(COLUMNS)} % 5`]);
        return `    ${value}${at + 1 === fault.step && name === fault.column ? ' + 0' : ''} as ${name}`;
      });
      const join = chance(0.3) ? ` join (select id, note as n${at} from ${ref('orders')}) using (id)` : '';
      return `s${at + 1} as (\n  select id,\n${values.join(',\n')}\n  from s${at}${join}\n)`;
    });
    const first = `s0 as (select id, qty as a, cents as b, user_id as c, note from ${ref('orders')})`;
    const sql = `with ${[first, ...ctes].join(',\n')}\nselect * from s${steps}`;
    const orders = ported(ORDERS, '5 as note', 'range as note');
    const step = await stepOf({ orders, t: ported(sql, ' + 0 as', ' + 7 as') });
    expect(step).toMatchObject({ name: `s${fault.step}`, new: { line: lineOf(sql, ' + 0 as') } });
    expect(step.ran).toBeLessThanOrEqual(Math.ceil(Math.log2(steps + 2)) + 1);
  },
);
