// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the config's variables look like placeholders
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseConfig } from '../../src/config/load.ts';
import { openProject } from '../../src/project/open.ts';
import { scratch } from '../support/cli.ts';

const HEAD = `# yaml-language-server: $schema=x.json
version:    1
environments:
  local:   # spaced oddly
    old: {type: files,   path: 'old'}
    new: { type: files, path: "\${NEW_DIR:-new}" }
defaults: { tolerance: 1e-6 }

`;
const pin = (table, ...key) => ({ kind: 'pin', table, key });
const terms = { reason: 'Known', ceiling: '12', expires: '2031-01-31' };
const waive = (table, waiver) => ({ kind: 'waive', table, waiver: { ...terms, ...waiver } });

async function open(text) {
  const path = join(scratch({ 'driftscope.yml': text }), 'driftscope.yml');
  return { path, project: await openProject({ config: path }) };
}

async function saved(text, edits) {
  const { path, project } = await open(text);
  await project.save(edits);
  return readFileSync(path, 'utf8');
}

const CASES = [
  ['no tables', '# the end\n', [pin('a', 'id')], undefined],
  ['empty tables', 'tables: # none yet\n', [pin('a', 'id')], 'tables: # none yet\n  a:\n    composite_key: [id]\n'],
  ['empty flow tables', 'tables: {}\n', [pin('a', 'id')], 'tables: {a: {composite_key: [id]}}\n'],
  [
    'an empty table',
    'tables:\n  a: # why\n  b:\n',
    [pin('A', 'id')],
    'tables:\n  a: # why\n    composite_key: [id]\n  b:\n',
  ],
  ['a null table', 'tables:\n  a: ~ # why\n', [pin('a', 'id')], 'tables:\n  a: {composite_key: [id]} # why\n'],
  [
    'bare names',
    'tables: {a, b: }\n',
    [pin('a', 'x'), pin('b', 'y')],
    'tables: {a: {composite_key: [x]}, b: {composite_key: [y]}}\n',
  ],
  [
    'a block table',
    'tables:\n  a:\n    tier: 1 # top\n\n  # about b\n  b:\n    tier: 2\n',
    [pin('a', 'x', 'y')],
    'tables:\n  a:\n    tier: 1 # top\n    composite_key: [x, y]\n\n  # about b\n  b:\n    tier: 2\n',
  ],
  [
    'a flow table',
    'tables:\n  a: { tier: 2 } # c\n',
    [pin('a', 'id')],
    'tables:\n  a: { tier: 2, composite_key: [id] } # c\n',
  ],
  [
    'a trailing comma',
    'tables:\n  a: { tier: 2, }\n',
    [pin('a', 'id')],
    'tables:\n  a: { tier: 2, composite_key: [id], }\n',
  ],
  [
    'no final line break',
    'tables:\n  a:\n    tier: 1',
    [pin('b', 'y'), pin('a', 'x')],
    'tables:\n  a:\n    tier: 1\n    composite_key: [x]\n  b:\n    composite_key: [y]',
  ],
  [
    'after an empty table',
    'tables:\n  a:\n# the end\n',
    [pin('b', 'y')],
    'tables:\n  a:\n  b:\n    composite_key: [y]\n# the end\n',
  ],
  [
    'after a block of SQL',
    'tables:\n  a:\n    where: |\n      x > 1\n      # not a comment\n\n  b:\n',
    [pin('a', 'x')],
    'tables:\n  a:\n    where: |\n      x > 1\n      # not a comment\n    composite_key: [x]\n\n  b:\n',
  ],
  [
    'the same key',
    "tables:\n  a: {composite_key: [ 'id' ]}\n",
    [pin('a', 'id')],
    "tables:\n  a: {composite_key: [ 'id' ]}\n",
  ],
  [
    'a flow key',
    'tables:\n  a:\n    composite_key: ["x", y] # checked\n',
    [pin('a', 'x', 'z')],
    'tables:\n  a:\n    composite_key: ["x", z] # checked\n',
  ],
  [
    'a block key',
    "tables:\n  a:\n    composite_key:\n    - x # goes\n    # about y\n    - 'y' # stays\n    tier: 1\n",
    [pin('a', 'y', 'z')],
    "tables:\n  a:\n    composite_key:\n    # goes\n    # about y\n    - 'y' # stays\n    - z\n    tier: 1\n",
  ],
  [
    'an alias',
    'tables:\n  a: &t { tier: 2 }\n  b: *t\n',
    [pin('b', 'id')],
    'tables:\n  a: &t { tier: 2 }\n  b: { <<: *t, composite_key: [id] }\n',
  ],
  [
    'a shared flow table',
    'tables:\n  a: &t { tier: 2 }\n  b: *t\n',
    [pin('a', 'id')],
    'tables:\n  a: { <<: &t { tier: 2 }, composite_key: [id] }\n  b: *t\n',
  ],
  [
    'a shared block table',
    'tables:\n  a: &t # base\n    tier: 2\n  b:\n    <<: *t\n',
    [pin('a', 'id')],
    'tables:\n  a:\n    <<: &t # base\n      tier: 2\n    composite_key: [id]\n  b:\n    <<: *t\n',
  ],
  [
    'a shared key',
    'tables:\n  a: { composite_key: &k [id] }\n  b: { composite_key: *k }\n  c: { composite_key: *k }\n',
    [pin('b', 'y'), pin('a', 'x')],
    'tables:\n  a: { composite_key: [x] }\n  b: { composite_key: [y] }\n  c: { composite_key: &k [id] }\n',
  ],
  [
    'a first waiver',
    'tables:\n  a:\n    tier: 1\n',
    [waive('a', { column: 'price' })],
    'tables:\n  a:\n    tier: 1\n    waivers:\n      - column: price\n        reason: Known\n        ceiling: 12\n        expires: 2031-01-31\n',
  ],
  [
    'a second waiver',
    'tables:\n  a:\n    waivers:\n      - { column: x, reason: r, ceiling: 1, expires: 2030-01-01 } # c\n',
    [waive('a', { ceiling: '1%' })],
    'tables:\n  a:\n    waivers:\n      - { column: x, reason: r, ceiling: 1, expires: 2030-01-01 } # c\n      - {reason: Known, ceiling: 1%, expires: 2031-01-31}\n',
  ],
  [
    'a renewed waiver',
    'tables:\n  a:\n    waivers:\n      - column: X\n        reason: >\n          Long\n          story\n        ceiling: 12 # c\n        expires: 2020-01-01\n',
    [waive('a', { column: 'x' })],
    'tables:\n  a:\n    waivers:\n      - column: X\n        reason: Known\n        ceiling: 12 # c\n        expires: 2031-01-31\n',
  ],
];

describe.each([
  ['LF', (text) => text],
  ['CRLF and a byte-order mark', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
])('saving with %s changes nothing else', (_, asSaved) => {
  test.each(CASES)('%s', async (_, before, edits, after) => {
    const expected = after ? HEAD + after : `${HEAD.trimEnd()}\ntables:\n  a:\n    composite_key: [id]\n\n${before}`;
    expect(await saved(asSaved(HEAD + before), edits)).toBe(asSaved(expected));
  });
});

test('new lines follow the indentation of the file', async () => {
  const head = HEAD.replace(/^ +/gm, '$&$&');
  expect(await saved(`${head}tables:\n    a:\n`, [pin('b', 'id')])).toBe(
    `${head}tables:\n    a:\n    b:\n        composite_key: [id]\n`,
  );
});

test.each(['tables:\n  z:\n    tier: 1\n', 'tables: { z: }\n'])(
  'awkward names read back as themselves in %j',
  async (tables) => {
    const names = [
      'a: b',
      '#x',
      'null',
      '007',
      'a,b',
      '[x]',
      '"q"',
      "it's",
      'two\nlines',
      ' pad ',
      '*star',
      '日本語',
      '${X}',
    ];
    const text = await saved(HEAD + tables, [
      ...names.map((name) => pin(name, ...names)),
      waive('z', { reason: 'a: "b"\n# c' }),
    ]);
    const read = parseConfig('x', text).config.tables;
    for (const name of names) expect(read[name].composite_key).toEqual(names);
    expect(read.z.waivers[0].reason).toBe('a: "b"\n# c');
  },
);

test('an edit made meanwhile survives, and the project sees the pin', async () => {
  const { path, project } = await open(`${HEAD}tables:\n  a:\n`);
  await project.previewSave([pin('a', 'id')]);
  writeFileSync(path, `${HEAD}tables:\n  a:\n    tier: 3 # edited\n`);
  await Promise.all([project.save([pin('a', 'id')]), project.save([pin('b', 'id')])]);
  expect(readFileSync(path, 'utf8')).toBe(
    `${HEAD}tables:\n  a:\n    tier: 3 # edited\n    composite_key: [id]\n  b:\n    composite_key: [id]\n`,
  );
  expect(project.table('A')).toMatchObject({
    tier: 3,
    spec: { name: 'a', key: { columns: ['id'], source: 'pinned' } },
  });
});

test('a file broken meanwhile is left alone', async () => {
  const { path, project } = await open(HEAD);
  writeFileSync(path, `${HEAD}tables: [\n`);
  await expect(project.save([pin('a', 'id')])).rejects.toThrow(/Not valid YAML/);
  expect(readFileSync(path, 'utf8')).toBe(`${HEAD}tables: [\n`);
});

test('a waiver that the file would not take is not written', async () => {
  const { path, project } = await open(HEAD);
  await expect(project.save([waive('a', { expires: 'soon' })])).rejects.toThrow(/must be a date/);
  expect(readFileSync(path, 'utf8')).toBe(HEAD);
});

test('a symbolic link stays a link, and its target keeps its mode', async () => {
  const folder = scratch({ 'real/config.yml': HEAD });
  const [link, real] = [join(folder, 'driftscope.yml'), join(folder, 'real/config.yml')];
  chmodSync(real, 0o660);
  symlinkSync(real, link);
  await (await openProject({ config: link })).save([pin('a', 'id')]);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(readFileSync(real, 'utf8')).toContain('composite_key: [id]');
  expect(statSync(real).mode & 0o777).toBe(0o660);
  expect(readdirSync(join(folder, 'real'))).toEqual(['config.yml']);
});

test('a read-only file is left as it is, and can be saved once it is writable', async () => {
  const { path, project } = await open(HEAD);
  chmodSync(path, 0o444);
  await expect(project.save([pin('a', 'id')])).rejects.toThrow(
    /Could not write .*driftscope.yml: (it is read-only|permission denied)/,
  );
  expect(readFileSync(path, 'utf8')).toBe(HEAD);
  chmodSync(path, 0o644);
  await project.save([pin('a', 'id')]);
  expect(project.table('a').spec.key.columns).toEqual(['id']);
});
