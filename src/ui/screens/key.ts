import { setTimeout as sleep } from 'node:timers/promises';
import type { Comparison } from '../../comparison/comparison.ts';
import type { KeyCandidate } from '../../model/drill.ts';
import type { PlannedColumn } from '../../model/events.ts';
import { writeFigure } from '../../model/figure.ts';
import { formatShare } from '../../model/format.ts';
import type { KeyResult } from '../../model/result.ts';
import { SIDES, type Side } from '../../model/sides.ts';
import { findingsOf, KEY_FINDINGS, keyExamples } from '../../present/display/key-findings.ts';
import { sentenceText } from '../../present/display/sentence.ts';
import type { Actions } from '../keys.ts';
import type { Explorer } from '../state/explorer.ts';
import { List } from '../state/list.ts';
import { Screen } from '../state/screen.ts';
import type { TableRun } from '../state/table-run.ts';
import type { Task } from '../state/task.ts';
import type { Size } from '../terminal.ts';
import { dim, exactly, joined, type Line, tail, toned, widest, wrap } from '../text/line.ts';
import { keyCountsLine, margin } from '../views/margin-lines.ts';
import { taskLines } from '../views/marks.ts';

type Options = {
  readonly comparison: Comparison;
  readonly run: TableRun;
  readonly columns: readonly PlannedColumn[];
  readonly pin: (key: readonly string[]) => void;
};

type Option = { readonly candidate: KeyCandidate } | { readonly column: PlannedColumn };

/** Each check scans both sides, so a few quick toggles share one. */
const SETTLE_MS = 250;
const CHECK_LINES = 5;

const sameColumns = (a: readonly string[], b: readonly string[]) =>
  a.length === b.length && a.every((name) => b.includes(name));
const nameOf = (option: Option) => ('column' in option ? option.column.name : option.candidate.columns.join(', '));

function uniqueness(share: number, estimated: boolean) {
  return toned(share === 1 ? 'good' : 'warn', writeFigure(formatShare(share), estimated));
}

function uniquenessOn(key: KeyResult, side: Side): Line {
  const distinct = key.matched + key[`only_${side}`];
  const rows = distinct + key[`duplicates_${side}`];
  return [uniqueness(rows === 0 ? 1 : distinct / rows, key.estimated && rows > distinct), dim(` unique in ${side}`)];
}

function checkLines(key: KeyResult): Line[] {
  const examples = findingsOf(key).flatMap((finding) => {
    const keys = key.findings[finding]?.examples.slice(0, 10) ?? [];
    const list = sentenceText(keyExamples(keys));
    return list ? [[...margin(''), dim(`${KEY_FINDINGS[finding].title}: `), list]] : [];
  });
  return [
    [...margin(''), ...joined(SIDES.map((side) => uniquenessOn(key, side)))],
    [...margin(''), ...keyCountsLine(key)],
    ...examples,
  ];
}

/** Choosing a key: the engine's candidates, then every column, with the counts that the choice would give. */
export class KeyScreen extends Screen {
  readonly crumb = 'key';
  readonly #options: Options;
  readonly #candidates: Task<KeyCandidate[]>;
  readonly #list: List<Option>;
  #edited: readonly string[] | undefined;
  #check: Task<KeyResult> | undefined;

  constructor(explorer: Explorer, options: Options) {
    super(explorer);
    this.#options = options;
    this.#candidates = this.load((signal) => options.comparison.keyCandidates(signal));
    const columns = options.columns.map((column) => ({ column }));
    this.#list = new List<Option>(explorer, {
      items: () => [...(this.#candidates.value ?? []).map((candidate) => ({ candidate })), ...columns],
      id: (option) => `${'column' in option}:${nameOf(option)}`,
      searchText: nameOf,
    });
  }

  get #chosen(): readonly string[] {
    return this.#edited ?? this.#options.run.result.key?.columns ?? [];
  }

  actions(): Actions {
    const option = this.#list.selected;
    const chosen = this.#chosen;
    const toggle = option && (() => this.#choose(option));
    return {
      toggle: toggle && { label: 'column' in option ? 'toggle' : 'choose', run: toggle },
      pin: chosen.length > 0 && (() => this.#options.pin(chosen)),
      open: toggle && { label: '', run: toggle },
      ...this.#candidates.actions(),
      ...this.#check?.actions(),
      ...this.#list.actions(),
      copy: chosen.length > 0 && (() => this.explorer.copy('the key', chosen.join(','))),
    };
  }

  view(size: Size) {
    const chosen = this.#chosen;
    const option = this.#list.selected;
    // Candidates tend to start with the same columns, so it is the start that is cut.
    const nameWidth = Math.min(size.width >> 1, widest(this.#list.items.map(nameOf)));
    const box = (option: Option) => {
      if ('column' in option) return chosen.includes(option.column.name) ? '[x]' : '[ ]';
      return sameColumns(chosen, option.candidate.columns) ? '(*)' : '( )';
    };
    const unique = (side: Side) => (option: Option) =>
      'candidate' in option ? uniqueness(option.candidate.uniqueness[side], option.candidate.estimated) : undefined;
    const about = (option: Option) => ('candidate' in option ? option.candidate.rule : (option.column.types.new ?? ''));
    const rule =
      option && 'candidate' in option ? wrap(`${nameOf(option)}: ${about(option)}`, size.width, { tone: 'dim' }) : [];
    return this.#list.view(size, {
      above: [
        [...margin('Key'), chosen.length > 0 ? toned('accent', chosen.join(', ')) : dim('none chosen')],
        ...exactly(CHECK_LINES, this.#checkLines(size.width)),
      ],
      fields: [
        {
          title: 'CANDIDATES, THEN COLUMNS',
          width: 4 + nameWidth,
          cell: (option) => `${box(option)} ${tail(nameOf(option), nameWidth)}`,
        },
        { title: 'OLD', width: 6, align: 'right', drop: 1, cell: unique('old') },
        { title: 'NEW', width: 6, align: 'right', drop: 1, cell: unique('new') },
        { title: 'RULE OR TYPE', width: 12, grow: true, drop: 2, cell: (option) => dim(about(option)) },
      ],
      below: exactly(
        2,
        this.#candidates.value ? rule : taskLines(this.#candidates, 'Looking for candidates', size.width),
      ),
    });
  }

  #checkLines(width: number): Line[] {
    if (this.#chosen.length === 0) return [];
    const key = this.#check ? this.#check.value : this.#options.run.result.key;
    if (key) return checkLines(key);
    return this.#check ? taskLines(this.#check, 'Counting keys on both sides', width) : [];
  }

  #choose(option: Option): void {
    const toggled = (name: string) =>
      this.#chosen.includes(name) ? this.#chosen.filter((other) => other !== name) : [...this.#chosen, name];
    const columns = 'column' in option ? toggled(option.column.name) : option.candidate.columns;
    this.#edited = columns;
    this.#list.move(0);
    this.#check?.cancel();
    this.#check = undefined;
    if (columns.length === 0 || sameColumns(columns, this.#options.run.result.key?.columns ?? [])) return;
    this.#check = this.load(async (signal) => {
      await sleep(SETTLE_MS, undefined, { signal });
      return this.#options.comparison.checkKey(columns, signal);
    });
  }
}
