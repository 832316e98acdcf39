import { describe, expect, it } from 'vitest';
import { findHazards } from '../../src/dbt/hazards/find.ts';
import { LONG_CHAIN } from '../../src/dbt/hazards/shapes.ts';
import { CORNERS } from '../../src/queries/corners/catalogue.ts';
import { corners as onSpark } from '../../src/queries/dialects/spark/corners.ts';
import { manifestOf, model } from './manifests.ts';

async function spotted(raw_code: string, { others = [], ...options } = {}) {
  const manifest = await manifestOf([model('m', [], { raw_code }), ...others], options);
  return findHazards(manifest).map(({ id, line }) => `${id}:${line}`);
}

describe('the catalogue', () => {
  it('has at least 25 corners with ids of their own, in every group', () => {
    expect(new Set(CORNERS.map(({ id }) => id)).size).toBe(CORNERS.length);
    expect(CORNERS.filter(({ rare }) => !rare).length).toBeGreaterThanOrEqual(25);
    expect(new Set(CORNERS.map(({ group }) => group)).size).toBe(7);
  });

  // These show only in the operands' types, or on a column rather than a literal.
  const inModels = {
    division_by_zero: 'cast(a as double) / b',
    double_as_text: 'cast(cast(a as double) as string)',
    real_as_text: 'cast(cast(a as real) as varchar)',
    timestamp_as_text: 'cast(created_at as string)',
    time_zone: "hour(ts at time zone 'Europe/Paris')",
    backslash: "regexp_like(a, '\\d+')",
  };

  it.each(CORNERS)('spots $id', async ({ id, sql }) => {
    expect(await spotted(`select\n${inModels[id] ?? onSpark[id]?.sql ?? sql}`, { adapter: 'duckdb' })).toContain(
      `${id}:2`,
    );
  });
});

describe('spotting', () => {
  it('ignores comments, strings, quoted names and Jinja, and counts their lines', async () => {
    const sql = `{{ config(
        alias = "date_sub(a, 1)") }}
      -- it's date_sub(a, 1)
      /* greatest(a,
         b) / 2 */ {# it's
         datediff(a, b) #}
      select 'date_sub(a, 1) -- 7/2', 'it\\'s least(a, b)', \`avg(x)\`, my_date_sub(a, 1), date_sub,
        '{{ var('from') }}', {% if x / 2 %} '/*' {% endif %},
        DATE_SUB /* why */ (
          coalesce(a, b), 7)`;
    expect(await spotted(sql)).toEqual(['date_sub:9']);
    expect(await spotted(sql.replaceAll('\n', '\r\n'))).toEqual(['date_sub:9']);
  });

  it("reads a backslash as the project's engine does", async () => {
    expect(await spotted("select '\\', greatest(a, b), 'x'", { adapter: 'athena' })).toEqual(['greatest_null:1']);
  });

  it('passes over the safe forms', async () => {
    const sql = `select ts - interval 7 day, a * 1.0 / b, substr(s, 1, 2), split(s, ','), array[1], concat(a, b),
      date_add(day, 1, ts), row_number() over (order by a nulls last) from t order by a`;
    expect(await spotted(sql)).toEqual([]);
  });

  it('survives SQL that does not parse', async () => {
    expect(await spotted(`)) select avg(x), 'open ${'('.repeat(20_000)} {{ never closed`)).toEqual([
      'decimal_average:1',
    ]);
  });

  it('takes line numbers from the file, which the manifest holds trimmed', async () => {
    const files = { 'models/m.sql': '\ufeff\r\n\r\nselect\r\n  date_sub(a, 1)\r\n' };
    expect(await spotted('select\n  date_sub(a, 1)', { files })).toEqual(['date_sub:4']);
  });

  it("looks in the project's own macros that a model calls", async () => {
    const macro_sql = '{% macro back(ts) %}\n  date_sub({{ ts }}, 7)\n{% endmacro %}';
    const macro = { macro_sql, original_file_path: 'macros/dates.sql' };
    const macros = {
      'macro.shop.back': { ...macro, package_name: 'shop' },
      'macro.dbt.x': { ...macro, package_name: 'dbt' },
    };
    const files = { 'macros/dates.sql': `{% macro unused() %}avg(x){% endmacro %}\n\n${macro_sql}\n` };
    const manifest = await manifestOf([model('m', [], { depends_on: { macros: Object.keys(macros) } })], {
      macros,
      files,
    });
    expect(findHazards(manifest)).toMatchObject([{ id: 'date_sub', model: 'back', file: 'macros/dates.sql', line: 4 }]);
  });
});

describe('shapes', () => {
  const window = (from: string, frame = "range between interval '364' day preceding and current row") =>
    `select sum(x) over (partition by u order by day nulls last\n${frame}) from ${from}`;
  const daily = 'select u, day, sum(x) as x from lines group by 1, 2';

  it.each([
    ['a table', window('lines')],
    ['a CTE that only filters', `with d as (select * from lines) ${window('d')}`],
    ['lines, with a daily CTE beside it', `with d as (${daily}) ${window('lines')}`],
    ['rows grouped by something else', window('(select id, sum(x) as x from lines group by id)')],
    ['a model of lines', window("{{ ref('lines') }}")],
  ])('flags a RANGE window over %s', async (_, sql) => {
    expect(await spotted(sql, { others: [model('lines')] })).toEqual(['range_window:2']);
  });

  it.each([
    ['a daily CTE', `with d as (${daily}), e as (select * from d) ${window('e')}`],
    ['a daily subquery', window(`(${daily}) as d`)],
    ['a daily model', window("{{ ref('daily') }}")],
    ['its own daily groups', window('lines group by u, day')],
    ['a ROWS frame', window('lines', 'rows between 6 preceding and current row')],
    ['a running total', window('lines', 'range between unbounded preceding and current row')],
  ])('accepts a window over %s', async (_, sql) => {
    expect(await spotted(sql, { others: [model('daily', [], { raw_code: daily })] })).toEqual([]);
  });

  it('flags a long chain of CTEs, and not many that stand side by side', async () => {
    const ctes = (count: number, from: (i: number) => string) =>
      `with\n${Array.from({ length: count }, (_, i) => `s${i + 1} as (select s1 from ${from(i)})`).join(',\n')} select 1`;
    expect(await spotted(ctes(LONG_CHAIN, (i) => `t, s${i}`))).toEqual(['cte_chain:2']);
    expect(await spotted(ctes(LONG_CHAIN - 1, (i) => `s${i}`))).toEqual([]);
    expect(await spotted(ctes(40, () => 't'))).toEqual([]);
  });
});
