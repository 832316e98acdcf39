// The lineage screen on the demo, with traces that the test makes up and hands over one by one.
import { join } from 'node:path';
import stringWidth from 'string-width';
import { beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { writeDemo } from '../../src/demo/demo.ts';
import type { Bisection, FaultyStep, Trace, TraceRoot, TraceStep } from '../../src/model/trace.ts';
import { openProject } from '../../src/project/open.ts';
import { traceTable } from '../../src/project/trace/trace.ts';
import { Inside } from '../../src/ui/components/results/trace-inside.tsx';
import { layOut } from '../../src/ui/graph/layout.ts';
import { pathOfBlame } from '../../src/ui/screens/lineage/looks.ts';
import { scratch } from '../support/cli.ts';
import { driftingColumn, HOSTILE_TEXTS, keyResult, tableResult } from '../support/results.ts';
import { drawn, mount, NARROW, WIDE } from './mount.tsx';

vi.mock('conf', () => ({ default: class {} }));
vi.mock('../../src/project/trace/trace.ts');
vi.mock('../../src/ui/graph/layout.ts', { spy: true });

const failing = (name: string) => tableResult(name, { status: 'FAIL', columns: [driftingColumn('due')] });

const step = (id: string, state: TraceStep['state'], parents: string[] = [], rest = {}): TraceStep => ({
  id,
  table: id,
  parents,
  state,
  result: state === 'diverges' ? failing(id) : undefined,
  ...rest,
});

const root = (id: string, rest: Partial<TraceRoot> = {}): TraceRoot => ({
  id,
  table: id,
  result: failing(id),
  columns: ['due'],
  inRows: false,
  explains: ['totals'],
  cleared: [],
  downstream: [],
  unverified: [],
  hazards: [],
  ...rest,
});

const traceOf = (steps: TraceStep[], ...roots: TraceRoot[]): Trace => ({ target: steps.at(-1), steps, roots });

const STEPS = [
  step('rates', 'agrees'),
  step('people', 'diverges', [], { cleared: 'unrelated' }),
  step('bills', 'diverges', ['rates', 'people']),
  step('totals', 'diverges', ['bills', 'rates']),
];
const UNTOUCHED = traceOf(STEPS.map(({ id, parents }) => step(id, 'not_compared', [...parents])));

const FAULT: FaultyStep = {
  name: 'dated',
  column: 'due',
  old: { file: 'models/bills.sql', line: 9, code: "date_add('day', 7, sent)" },
  new: { file: 'models/bills.sql', line: 12, code: 'date_add(sent, 7)' },
  result: failing('dated'),
  alsoChanged: [],
  corner: { id: 'date_add', advice: 'It returns a date. Use sent + interval 7 day.' },
};
const { cost } = failing('');
const FOUND: Bisection = {
  cuts: [
    { name: 'raw', state: 'not_compared' },
    { name: 'joined', state: 'agrees', cost },
    { name: 'dated', state: 'diverges', cost },
  ],
  step: FAULT,
};

let config: string;
beforeAll(async () => {
  config = (await writeDemo(join(scratch(), 'demo'))).configPath;
});
beforeEach(() => {
  vi.clearAllMocks();
});

async function tracing(first: Trace, size = NARROW) {
  const engine = { show: (_: Trace) => {}, end: (_: Trace) => {}, fail: (_: Error) => {} };
  vi.mocked(traceTable).mockImplementation(
    (_project, _name, { onChange, signal }) =>
      new Promise((end, fail) => {
        Object.assign(engine, { show: onChange, end, fail });
        signal.addEventListener('abort', fail);
        onChange(first);
      }),
  );
  const app = await mount({ kind: 'project', project: await openProject({ config }), listFirst: true }, size);
  await app.until('enter compare');
  await app.press('/', 'fact_user_month', 'enter', 'L');
  await app.until('›·');
  return { app, engine };
}

test('the graph fills in, tells a cleared table from the root, and the cursor ends on the root', async () => {
  const { app, engine } = await tracing(UNTOUCHED);
  expect(app.screen).toContain('›· totals');
  const place = (name: string) => app.lines.map((line) => line.indexOf(name)).slice(2, 10);
  const before = place('bills');
  engine.show(traceOf(STEPS));
  await app.until('✓ rates', '✗ bills', 'Comparing upstream');
  expect(app.screen).not.toContain('▼');

  engine.end(traceOf(STEPS, root('bills')));
  await app.until('›◆ bills', '~ people', '◆ starts here  ✗ diverges  ~ unrelated  ✓ agrees');
  expect(app.screen.match(/▼/g)).toHaveLength(1);
  expect(place('bills')).toEqual(before);
});

test('a cursor that was moved stays, and the arrows follow the edges', async () => {
  const { app, engine } = await tracing(UNTOUCHED);
  await app.press('up', 'up', 'right', 'left');
  expect(app.screen).toContain('›· people');
  engine.end(traceOf(STEPS, root('bills')));
  await app.until('◆ bills', '›~ people');
  await app.press('down');
  expect(app.screen).toContain('›◆ bills');
});

test('the path of blame passes through an ephemeral model, and not through a table that is cleared or agrees', () => {
  const steps = [
    step('root', 'diverges'),
    step('ephemeral', 'unchecked', ['root']),
    step('cleared', 'diverges', ['root'], { cleared: 'too_small' }),
    step('dead_end', 'diverges', ['root']),
    step('fine', 'agrees', ['dead_end']),
    step('target', 'diverges', ['ephemeral', 'cleared', 'fine']),
  ];
  expect([...pathOfBlame(root('root', { explains: ['dead_end', 'target'] }), traceOf(steps))].sort()).toEqual([
    'ephemeral',
    'root',
    'target',
  ]);
});

test('the cuts fill in on the step screen, which at 80x24 then shows all of the step', async () => {
  const { app, engine } = await tracing(UNTOUCHED);
  engine.show(traceOf(STEPS, root('bills', { inside: { cuts: [{ name: 'joined', state: 'comparing' }] } })));
  await app.until('● joined', 'enter step');
  await app.press('enter');
  engine.end(traceOf(STEPS, root('bills', { inside: FOUND })));
  await app.until(
    '> inside bills',
    '· raw  ✓ joined  ✗ dated',
    '8 queries',
    /old models\/bills.sql:9 +new models\/bills.sql:12\ndate_add\('day', 7, sent\) +date_add\(sent, 7\)/,
    'It returns a date.',
    'sent + interval 7 day',
    /17 +10.00 → 12.00/,
  );
  expect(app.screen).not.toMatch(/↓ \d+ more/);
});

test('a wide terminal has the step beside the graph, and hazards only where no step was found', async () => {
  const hazards = [{ id: 'x', model: 'bills', file: 'b.sql', line: 3, code: 'a / b', advice: 'Mind.', likely: true }];
  const { app, engine } = await tracing(UNTOUCHED, WIDE);
  engine.show(traceOf(STEPS, root('bills', { hazards, inside: { cuts: [], stopped: 'It would scan too much.' } })));
  await app.until('It would scan too much.', 'b.sql:3, the likely line', /┃›◆ bills +┃/);
  engine.end(traceOf(STEPS, root('bills', { hazards, inside: FOUND })));
  await app.until(/sent\) +date_add\(sent, 7\)/);
  expect(app.screen).not.toContain('b.sql:3');
});

test('long expressions go one above the other, with their lines and indents', () => {
  const code = 'case\n\twhen delay_in_minutes >= 15 and not is_cancelled then 1\nend';
  const lines = drawn(
    <Inside inside={{ cuts: [], step: { ...FAULT, old: undefined, new: { ...FAULT.new, code } } }} />,
  );
  expect(lines.join('\n')).toMatch(/^old\nNothing .*\nnew models\/bills.sql:12\ncase\n {2}when .* then 1\nend$/m);
});

test('of many cuts, those that were run are named', () => {
  const skipped = Array.from({ length: 40 }, (_, index) => ({ name: `c${index}`, state: 'not_compared' as const }));
  const [cuts, spent] = drawn(<Inside inside={{ cuts: [...skipped, ...FOUND.cuts] }} />);
  expect([cuts, spent]).toEqual(['Cuts  ✓ joined  ✗ dated', expect.stringContaining('Ran 2 of 43 cuts')]);
});

test('a step whose rows differ shows their keys', () => {
  const key = keyResult({ only_new: 1, findings: { only_new: { examples: [['4711']], segments: [] } } });
  const faulty = { ...FAULT, column: undefined, result: tableResult('dated', { status: 'FAIL', key }) };
  expect(drawn(<Inside inside={{ cuts: [], step: faulty }} />).join('\n')).toMatch(/keys only in new\n4711/);
});

test('a trace that fails says why under its graph, and can be tried again', async () => {
  const { app, engine } = await tracing(UNTOUCHED);
  engine.fail(new Error('The warehouse went away.'));
  await app.until('The warehouse went away.', 'r retry', '· bills');
  await app.press('r');
  await app.until('Comparing upstream');
});

test('300 tables are laid out once, and the view goes to the root or to a table that is searched for', async () => {
  const parentsOf = (index: number) => [index * 3 + 1, index * 3 + 2, index * 3 + 3].filter((each) => each < 300);
  const steps = (state) =>
    Array.from({ length: 300 }, (_, index) =>
      step(
        `t${index}`,
        state,
        parentsOf(index).map((each) => `t${each}`),
      ),
    ).reverse();
  const { app, engine } = await tracing(traceOf(steps('not_compared')));
  const layouts = vi.mocked(layOut).mock.calls.length;
  expect(app.screen).toMatch(/←↑→ 300 tables/);
  engine.end(traceOf(steps('diverges'), root('t299')));
  await app.until('›◆ t299');
  await app.press('down');
  expect(app.screen).toContain('›✗ t99');
  await app.press('/', 't150', 'enter');
  expect(app.screen).toContain('›✗ t150');
  await app.press('/', 'nothing');
  expect(app.screen).toContain('No table matches.');
  expect([layouts > 0, vi.mocked(layOut).mock.calls.length]).toEqual([true, layouts]);
});

test.each([
  [20, 5],
  [80, 24],
  [120, 20],
  [160, 48],
])('hostile and long names keep within %ix%i', async (width, height) => {
  const names = [...HOSTILE_TEXTS, '注文'.repeat(40)];
  const text = names.join(' ');
  const steps = (state) => [...names.map((name) => step(name, state)), step('end', state, names)];
  const place = { file: text, line: 1, code: text };
  const faulty = { ...FAULT, name: text, old: place, new: place, corner: { id: '', advice: text } };
  const inside: Bisection = { cuts: names.map((name) => ({ name, state: 'agrees' })), step: faulty };
  const { app, engine } = await tracing(traceOf(steps('not_compared')));
  engine.end(traceOf(steps('diverges'), root(names.at(-1), { inside })));
  await app.until('›◆');
  app.resize({ width, height });
  await vi.waitFor(() => expect(app.lines).toHaveLength(height));
  const first = app.frames.length - 1;
  await app.press('enter', 'G', 'esc');
  for (const _ of names) await app.press('left');
  expect(app.frames.length - first).toBeGreaterThan(3);
  for (const lines of app.frames.slice(first).map((frame) => frame.split('\n'))) {
    expect(lines).toHaveLength(height);
    expect(Math.max(...lines.map((line) => stringWidth(line))), lines.join('\n')).toBeLessThanOrEqual(width);
    expect(lines.join('')).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
  }
});
