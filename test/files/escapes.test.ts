import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { context, fileOf, folderOf, open, problem, read, select, valuesOf } from './helpers.ts';

const SPARK_PART = 'part-00000-6fe62e9e-7057-482d-b473-dcbc7be4bed6-c000.csv';
const raw = String.raw;

/** The second column's cells in the order of the first, and the table's notes. */
async function cellsOf(path, options = {}) {
  const driver = await open(path, options);
  const { relation, columns, notes } = await driver.describe('t', context);
  const rows = await select(driver, relation, valuesOf(columns));
  return { cells: rows.toSorted((a, b) => a[0] - b[0]).map((row) => row[1]), notes };
}

const noting = (pattern) => [expect.stringMatching(pattern)];
const table = (cells, delimiter = ',') => cells.map((cell, index) => `${index}${delimiter}${cell}\n`).join('');
const headed = (...cells) => `id,v\n${table(cells)}`;

describe('null', () => {
  test('an unquoted marker is NULL; a quoted one and an empty cell are text', async () => {
    const path = fileOf(headed(raw`\N`, raw`"\N"`, '', '""', raw`a\N`));
    expect(await cellsOf(path, { null: raw`\N` })).toEqual({
      cells: [null, raw`\N`, '', '', raw`a\N`],
      notes: noting(/\\N is quoted in v, where it was read as text/),
    });
  });

  test('columns keep their types, and a row of NULLs is a row', async () => {
    expect(await read(fileOf('n,day,\n1,2024-01-31,\nNA,NA,\n2,,\n'), { null: 'NA' })).toEqual({
      types: { n: 'BIGINT', day: 'DATE' },
      rows: [
        ['1', '2024-01-31'],
        ['2', null],
        [null, null],
      ],
    });
    expect((await read(fileOf('a,b\nNA,NA\n'), { null: 'NA' })).rows).toEqual([[null, null]]);
  });

  test('after a padded delimiter, among mixed line ends and in a file of one column', async () => {
    expect((await cellsOf(fileOf('id, v\n1, NA\n2, x\n'), { null: 'NA' })).cells).toEqual([null, 'x']);
    expect((await cellsOf(fileOf('id,v\r\n1,NA\n2,"NA"\r\n'), { null: 'NA' })).cells).toEqual([null, 'NA']);
    expect((await read(fileOf('v\r\nx\r\n\r\nNA\r\n"NA"\r\n'), { null: 'NA' })).rows).toEqual([
      [''],
      ['NA'],
      ['x'],
      [null],
    ]);
  });

  test('a marker in the first line is not a name', async () => {
    await expect(read(fileOf('(nil),5\n1,6\n2,7\n'), { null: '(nil)' })).rejects.toMatchObject(
      problem('input', /no header/),
    );
  });

  test('with none set, the columns that hold \\N are named, however far down', async () => {
    const path = fileOf(`id,a,b,c\n${'1,2,x,\\N\n'.repeat(5000)}2,\\N,y,\\N\n`);
    expect((await cellsOf(path)).notes).toEqual(noting(/t\.csv: \\N in a, c was read as text.*--null '\\N'/));
    expect((await cellsOf(path, { null: '' })).notes).toEqual([]);
  });

  test('a file with empty cells and no marker says how they were read', async () => {
    expect(await cellsOf(fileOf(headed('x', '')), { null: 'NA' })).toEqual({
      cells: ['x', ''],
      notes: noting(/no cell is NA.*empty cells in v were read as empty strings/),
    });
  });

  test.each(['a,b', '""', 'a\n'])('%j is refused', async (text) => {
    await expect(read(fileOf(headed('x')), { null: text })).rejects.toMatchObject(problem('input', /--null/));
  });
});

describe('backslashes in quoted cells', () => {
  // As Spark writes them: only inside quotes is a backslash escaped.
  const SPARK = [
    [raw`a\b`, raw`a\b`],
    [raw`"a,\\b"`, raw`a,\b`],
    [raw`"q\"r"`, 'q"r'],
    [raw`"end,\\"`, 'end,\\'],
    ['end\\', 'end\\'],
    ['""', ''],
    ['"x\ny"', 'x\ny'],
    [raw`"\\\""`, raw`\"`],
    [raw`\\srv`, raw`\\srv`],
    [raw`"\\N"`, raw`\N`],
  ];

  test.each([{}, { escape: 'doubled' }, { null: raw`\N` }])(
    'a file with \\" has escapes, under %j',
    async (options) => {
      const path = fileOf(gzipSync(headed(...SPARK.map(([written]) => written), options.null ?? '')), 't.csv.gz');
      expect((await cellsOf(path, options)).cells).toEqual([...SPARK.map(([, value]) => value), null]);
    },
  );

  test.each([
    [raw`"C:\dir,\\x"`, raw`C:\dir,\\x`],
    [raw`"\\ ""q"""`, raw`\\ "q"`],
    [raw`"C:\"`, 'C:\\'],
  ])('%s is plain CSV, whatever the setting', async (written, value) => {
    for (const options of [{}, { escape: 'backslash' }]) {
      expect(await cellsOf(fileOf(headed(written)), options)).toEqual({ cells: [value], notes: [] });
    }
  });

  test('\\\\ alone is in doubt, however far down, until the setting is given', async () => {
    const path = fileOf(headed(...Array(80_000).fill('plain'), raw`"a,\\b"`));
    const last = async (options) => cellsOf(path, options).then(({ cells, notes }) => [cells.at(-1), notes]);
    expect(await last({})).toEqual([raw`a,\\b`, noting(/read as text.*--escape backslash/)]);
    expect(await last({ escape: 'backslash' })).toEqual([raw`a,\b`, []]);
    expect(await last({ escape: 'doubled' })).toEqual([raw`a,\\b`, []]);
  });

  test("a part with Spark's name is read Spark's way, and another part can settle it", async () => {
    const doubtful = headed(raw`"a,\\b"`);
    expect(await cellsOf(`${folderOf({ [`t/${SPARK_PART}`]: doubtful })}/t`)).toEqual({
      cells: [raw`a,\b`],
      notes: noting(/read as escapes.*--escape doubled/),
    });
    const parts = folderOf({ 't/part-0.csv': doubtful, 't/part-1.csv': 'id,v\n1,"\\"q"\n' });
    expect(await cellsOf(`${parts}/t`)).toEqual({ cells: [raw`a,\b`, '"q'], notes: [] });
  });

  test('escapes count in the first row of a file with no header', async () => {
    const path = fileOf(table([raw`"{\"a\":1,\"b\":2}"`]));
    expect((await cellsOf(path, { header: false })).cells).toEqual(['{"a":1,"b":2}']);
  });

  test('a backslash that escapes nothing is refused, not dropped', async () => {
    await expect(read(fileOf(headed(raw`"\"q"`, raw`"a\b"`)))).rejects.toMatchObject(
      problem('input', /not doubled on line 2\. Backslash escapes do not fit line 3/),
    );
  });

  test.each([{}, { quotes: false, escape: 'backslash' }])('the public relation reads them under %j', async (more) => {
    const cell = more.escape ? raw`\"q\,` : raw`"\"q,"`;
    const driver = await open(fileOf(headed(cell, raw`\N`)), { null: raw`\N`, ...more });
    const { publicRelation } = await driver.describe('t', context);
    expect(await select(driver, publicRelation, ['v'])).toEqual([['"q,'], [null]]);
  });
});

describe("Athena's and Hive's text", () => {
  const unloaded = (...cells) => fileOf(table(cells, '\x01'), 't');

  test('Ctrl-A is found, quotes are text, \\N is NULL and an empty cell is not', async () => {
    const path = unloaded('"open', raw`\N`, '', '"w"', ' a', raw`C:\dir`);
    expect(await cellsOf(path, { header: false })).toEqual({
      cells: ['"open', null, '', '"w"', ' a', raw`C:\dir`],
      notes: [],
    });
  });

  test('commas in every row, or JSON in the first column, do not mislead', async () => {
    expect((await cellsOf(unloaded('a,b,c', 'd,e,f'), { header: false })).cells).toEqual(['a,b,c', 'd,e,f']);
    expect((await read(fileOf('{"a":1}\x012\n', 't'), { header: false })).rows).toEqual([['{"a":1}', '2']]);
  });

  test('a first line of words is not taken for a header', async () => {
    await expect(read(fileOf('a\x01b\nc\x01d\n', 't'))).rejects.toMatchObject(problem('input', /--no-header/));
  });

  test.each(['ctrl-a', '^A', raw`\001`, raw`\x01`, raw`\u0001`, '\x01'])(
    '%j names the delimiter',
    async (delimiter) => {
      const { rows } = await read(fileOf('a,"b\n\n\\N\n', 't'), { header: false, delimiter });
      expect(rows).toEqual([[''], ['a,"b'], [null]]);
    },
  );

  test("Spark's CSV with Ctrl-A is still CSV", async () => {
    const content = table(['""', '', '"x\ny"'], '\x01');
    const folder = `${folderOf({ [`t/${SPARK_PART}`]: content })}/t`;
    expect((await cellsOf(folder, { header: false })).cells).toEqual(['', null, 'x\ny']);
    expect((await cellsOf(fileOf(content), { header: false, quotes: true })).cells).toEqual(['', null, 'x\ny']);
  });

  test('escapes are named, and read once they are set', async () => {
    const written = [raw`a\\n`, raw`x\ny`, raw`\\N`, raw`\N`, raw`"é\d`, ''];
    expect((await cellsOf(unloaded(...written), { header: false })).notes).toEqual(
      noting(/backslashes in column 2 were read as text.*--escape backslash/),
    );
    expect(await cellsOf(unloaded('a\\\x01b', ...written), { header: false, escape: 'backslash' })).toEqual({
      cells: ['a\x01b', raw`a\n`, 'x\ny', raw`\N`, null, raw`"é\d`, ''],
      notes: [],
    });
  });

  test('with commas, the error names the flags that read it', async () => {
    const path = fileOf('1,x,\\N\n2,a\\,b,end\n3,c\\\\,\n');
    const options = { header: false, null: raw`\N` };
    await expect(read(path, options)).rejects.toMatchObject(problem('input', /line 2.*--no-quotes --escape backslash/));
    expect((await read(path, { ...options, quotes: false, escape: 'backslash' })).rows).toEqual([
      ['1', 'x', null],
      ['2', 'a,b', 'end'],
      ['3', 'c\\', ''],
    ]);
  });

  test.each([{}, { escape: 'backslash' }])('a gzip that is cut far down is refused, under %j', async (options) => {
    const whole = gzipSync(table(Array(200_000).fill(raw`\N`), '\x01'));
    await expect(read(fileOf(whole.subarray(0, -20), 't.gz'), { header: false, ...options })).rejects.toMatchObject(
      problem('input', /t\.gz/),
    );
  });
});
