// What a report says, free of markup. The outline builds it; Markdown, HTML and JUnit each escape and lay it out.

import { clip, formatCount, printable } from '../model/format.ts';
import type { ColumnResult, Status, Verdict } from '../model/result.ts';
import type { Phrase } from '../present/display/sentence.ts';
import { STATUS_TONES, type Tone, VERDICTS } from '../present/display/tones.ts';

export type Span =
  | Phrase
  | { readonly kind: 'code'; readonly text: string; readonly link: string | undefined }
  | { readonly kind: 'badge'; readonly text: Status | Verdict; readonly tone: Tone };

export type Line = readonly Span[];

export type Cell = Span | Line;

export type Grid = {
  readonly kind: 'grid';
  readonly head: readonly Cell[];
  /** The headings of the columns that hold figures, which are set flush right. */
  readonly figures?: readonly Cell[];
  readonly rows: readonly (readonly Cell[])[];
};

export type Chart =
  | { readonly kind: 'distributions'; readonly column: ColumnResult }
  | {
      readonly kind: 'bars';
      readonly title: string;
      readonly series: readonly [string, string];
      /** Each value is a share of one, and may be negative. */
      readonly rows: readonly { readonly label: string; readonly values: readonly (number | undefined)[] }[];
    };

export type Block =
  | { readonly kind: 'paragraph'; readonly line: Line }
  | { readonly kind: 'list'; readonly items: readonly Line[] }
  | Grid
  | { readonly kind: 'chart'; readonly chart: Chart }
  | { readonly kind: 'section'; readonly title: Line; readonly blocks: readonly Block[]; readonly anchor?: string }
  | { readonly kind: 'fold'; readonly title: string; readonly blocks: readonly Block[] };

/** How many items of each kind a report shows. Whatever it leaves out, it counts. */
export type Limits = {
  /** Lines in each list of tables. */
  readonly listedTables: number;
  /** Names in one line of the first page's lists. */
  readonly listedNames: number;
  /** Tables with a section of their own. */
  readonly explainedTables: number;
  /** Whether the tables that pass get such sections too. */
  readonly explainPassing: boolean;
  /** Lines in each list within a table's section. */
  readonly listedColumns: number;
  /** Columns of each table that are shown with causes, statistics and examples. */
  readonly explainedColumns: number;
};

export const UNLIMITED: Limits = {
  listedTables: Infinity,
  listedNames: Infinity,
  explainedTables: Infinity,
  explainPassing: true,
  listedColumns: Infinity,
  explainedColumns: Infinity,
};

const LONGEST_TEXT = 2000;

export const statusBadge = (text: Status): Span => ({ kind: 'badge', text, tone: STATUS_TONES[text] });
export const verdictBadge = (text: Verdict): Span => ({ kind: 'badge', text, tone: VERDICTS[text].tone });
export const paragraph = (...line: Line): Block => ({ kind: 'paragraph', line });

export function list(items: readonly Line[]): Block[] {
  return items.length > 0 ? [{ kind: 'list', items }] : [];
}

/** Leaves out the columns in which every cell is empty, and the whole grid if it has no rows. */
export function grid(head: Grid['head'], rows: Grid['rows'], figures?: readonly string[]): Block[] {
  if (rows.length === 0) return [];
  const used = head.map((_, index) => rows.some((row) => lineOf(row[index] ?? '').some((span) => span !== '')));
  const keep = <T>(cells: readonly T[]) => cells.filter((_, index) => used[index]);
  return [{ kind: 'grid', head: keep(head), figures, rows: rows.map(keep) }];
}

export function section(title: Line, blocks: readonly Block[]): Block[] {
  return blocks.length > 0 ? [{ kind: 'section', title, blocks }] : [];
}

export function fold(title: string, blocks: readonly Block[]): Block[] {
  return blocks.length > 0 ? [{ kind: 'fold', title, blocks }] : [];
}

/** Shows the first `limit` items and counts the rest. */
export function upTo<T>(limit: number, items: readonly T[], show: (items: T[]) => Block[]): Block[] {
  const rest = items.length - limit;
  return [...show(items.slice(0, limit)), ...(rest > 0 ? [paragraph(`${formatCount(rest)} more not shown.`)] : [])];
}

export function lineOf(cell: Cell): Line {
  return typeof cell === 'string' || 'kind' in cell ? [cell] : cell;
}

/** A span's characters, on one line and safe for a terminal. Every format starts from this. */
export function textOf(span: Span): string {
  return printable(clip(typeof span === 'string' ? span : span.text, LONGEST_TEXT));
}

export function plainText(cell: Cell): string {
  return lineOf(cell).map(textOf).join('');
}
