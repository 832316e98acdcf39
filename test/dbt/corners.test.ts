import { afterAll, describe, expect, it } from 'vitest';
import { openDriver } from '../../src/adapters/registry.ts';
import { runCorners } from '../../src/engine/corners.ts';
import { Problem } from '../../src/model/errors.ts';
import { CORNERS } from '../../src/queries/corners/catalogue.ts';
import { runCli, scratch } from '../support/cli.ts';
import { manifestJson, model } from './manifests.ts';

const context = { signal: new AbortController().signal };

describe('asking two engines', async () => {
  const local = await openDriver({ type: 'files', path: scratch() });
  afterAll(() => local.close());
  // DuckDB answers for both sides. The old one is given the catalogue's expressions, and the new one its own.
  const side = (own = {}, query = (sql) => local.query(sql, context)) => ({
    dialect: { ...local.dialect, corners: async () => own },
    query,
  });
  const corner = (sql: string, onNew: string, rewrites: string[] = [], more = {}) => ({
    id: JSON.stringify([sql, onNew, more]),
    sql,
    own: { sql: onNew, rewrites },
    ...more,
  });
  const compared = (corners) =>
    runCorners(
      { old: side(), new: side(Object.fromEntries(corners.map(({ id, own }) => [id, own]))) },
      context,
      corners,
    );

  it('tells answers apart, and shows only a rewrite that gave the old one', async () => {
    const results = await compared([
      corner('1.5', '1.500'),
      corner('1.5', '1.500', [], { spelling: true }),
      corner('NULL', "''", ["' '", 'nonsense(', "nullif('', '')"]),
      corner('0', "''", ['1']),
      corner('2', "error('refused')", ['1 + 1']),
      corner("error('a')", "error('b')"),
    ]);
    expect(results.map(({ verdict, rewrite }) => [verdict, rewrite?.sql])).toEqual([
      ['same', undefined],
      ['differs', undefined],
      ['differs', "nullif('', '')"],
      ['differs', undefined],
      ['differs', '1 + 1'],
      ['unknown', undefined],
    ]);
    expect(results[4].new.error).toContain('refused');
  });

  it("asks the catalogue's own SQL of an engine that spells no corner its own way", async () => {
    const results = await runCorners({ old: local, new: side() }, context);
    expect(results.map((result) => result.new.sql)).toEqual(CORNERS.flatMap(({ sql }) => sql ?? []));
    expect(results.find(({ id }) => id === 'integer_division')).toMatchObject({ verdict: 'same' });
  });

  it.each(['connection', 'query'])('does not take a %s failure of every statement for answers', async (kind) => {
    const broken = side({}, () => Promise.reject(new Problem(kind, 'down')));
    await expect(runCorners({ old: side(), new: broken }, context)).rejects.toThrow('down');
  });
});

describe('the command', () => {
  const config = (sides: string, more = '') => `version: 1\nenvironments:\n  one: ${sides}\n${more}`;
  const files = '{ old: { type: files, path: . }, new: { type: files, path: . } }';

  it('exits 0 when both sides are one engine', async () => {
    const { code, stdout } = await runCli(['corners', '--format', 'json'], {
      cwd: scratch({ 'driftscope.yml': config(files) }),
    });
    expect(JSON.parse(stdout).corners.map(({ verdict }) => verdict)).toEqual(CORNERS.map(() => 'same'));
    expect(code).toBe(0);
  });

  it('lists hazards with no connection or credential', async () => {
    const unset = `{ old: { type: files, path: "\${NOT_SET}" }, new: { type: files, path: . } }`;
    const cwd = scratch({
      'driftscope.yml': config(unset, 'dbt: { manifest: manifest.json }'),
      'manifest.json': manifestJson([model('m', [], { raw_code: 'select\n date_sub(a, 7) || b' })]),
    });
    const { code, stdout } = await runCli(['corners', '--models'], { cwd });
    expect(stdout).toMatch(/`models\/m.sql:2` +\| date_sub \| `date_sub\(a, 7\) \\\|\\\| b`/);
    expect(code).toBe(0);
    const named = await runCli(['corners', '--models', `${cwd}/manifest.json`, '--format', 'json']);
    expect(JSON.parse(named.stdout).hazards).toMatchObject([{ id: 'date_sub', file: 'models/m.sql', line: 2 }]);
  });

  it.each([
    [['corners', '--models'], /needs a dbt manifest/],
    [['corners', '--format', 'junit'], /md or json/],
  ])('refuses %j with the cause', async (args, message) => {
    const result = await runCli(args, { cwd: scratch({ 'driftscope.yml': config(files) }) });
    expect(result).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  });
});
