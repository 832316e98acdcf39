import type { Report } from '../model/result.ts';
import { alignCells, type Measure, measureFor } from './align.ts';
import {
  type Block,
  type Cell,
  type Grid,
  type Limits,
  type Line,
  lineOf,
  type Span,
  textOf,
  UNLIMITED,
} from './document.ts';
import { type Outline, outline } from './outline/report.ts';

/** GitHub takes 65,536 characters in a comment. This leaves room for what a workflow adds. */
const MOST_BYTES = 60_000;

const FULL: Limits = { ...UNLIMITED, explainPassing: false };
const EVER_SHORTER: readonly Limits[] = [
  { ...FULL, listedNames: 300, listedTables: 300, listedColumns: 200, explainedColumns: 30 },
  { ...FULL, listedNames: 100, listedTables: 300, listedColumns: 40, explainedColumns: 10 },
  { ...FULL, listedNames: 50, listedTables: 300, listedColumns: 20, explainedColumns: 3 },
  { ...FULL, listedNames: 50, listedTables: 300, listedColumns: 10, explainedColumns: 2, explainedTables: 20 },
  { ...FULL, listedNames: 20, listedTables: 300, listedColumns: 10, explainedColumns: 1, explainedTables: 10 },
  { ...FULL, listedNames: 6, listedTables: 100, listedColumns: 10, explainedColumns: 1, explainedTables: 5 },
  { ...FULL, listedNames: 3, listedTables: 30, listedColumns: 5, explainedColumns: 0, explainedTables: 3 },
  { ...FULL, listedNames: 0, listedTables: 0, listedColumns: 0, explainedColumns: 0, explainedTables: 0 },
];
const SHORTENED =
  '_Shortened to fit a pull-request comment. `--format html` and `--format json` show every table and column._';

/** A word that could become markup, a link, a mention or an emoji. Backslashes do not stop the last three. */
const ACTIVE_WORD = /[\\`*[\]~$@|#]|<.|.<|&.|(?<![a-z\d])_|_(?![a-z\d])|:\/\/|www\.|:[a-z+-][\w+-]*:/i;

/** A run of spaces stays with its words, as a renderer would show it as one. */
const LONE_SPACE = /(?<! )( )(?! )/;

function codeSpan(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const fence = '`'.repeat(longestRun + 1);
  // A renderer takes one space off each end, unless there is nothing else.
  const space = /^[` ]|[` ]$/.test(text) && /[^ ]/.test(text) ? ' ' : '';
  return `${fence}${space}${text}${space}${fence}`;
}

type Piece = { text: string; literal: boolean };

/** Punctuation beside a name is escaped. As code, it would run into the name and read as part of it. */
function wordPiece(word: string): Piece {
  if (/^[[\].,:;]+$/.test(word)) return { text: word.replace(/[[\]]/g, '\\$&'), literal: false };
  return { text: word, literal: word.includes('  ') || ACTIVE_WORD.test(word) };
}

function pieces(span: Span): Piece[] {
  const text = textOf(span);
  if (typeof span === 'string') return text.split(LONE_SPACE).map(wordPiece);
  if (span.kind === 'code') return [{ text: text || "''", literal: true }];
  return [{ text: span.kind === 'strong' ? `**${text}**` : text, literal: false }];
}

/** Users' text goes in code spans, where nothing is markup and the raw form stays readable. */
function inline(line: Line): string {
  const joined: Piece[] = [];
  for (const piece of line.flatMap(pieces).filter(({ text }) => text !== '')) {
    const last = joined.at(-1);
    // Two spans that touch would run their fences together.
    if (last?.literal && piece.literal) last.text += piece.text;
    else joined.push(piece);
  }
  return joined.map(({ text, literal }) => (literal ? codeSpan(text) : text)).join('');
}

/** Keeps a line's first characters from opening a list, a quote or a block of code. */
function blockLine(line: Line): string {
  return inline(line)
    .trim()
    .replace(/^[-+>=:]/, '\\$&')
    .replace(/^(\d+)([.)])(?= |$)/, '$1\\$2');
}

function gridCell(cell: Cell): string {
  // Renderers disagree on whether `\\|` ends a cell, so a pipe after a backslash is spelled out.
  return inline(lineOf(cell))
    .replace(/(?<=\\)\|/g, '\\u007c')
    .replaceAll('|', '\\|');
}

function gridText({ head, figures = [], rows }: Grid, measure: Measure): string {
  const flushRight = head.map((heading) => figures.includes(heading));
  const [top = [], ...body] = alignCells(
    [head, ...rows].map((row) => row.map(gridCell)),
    flushRight,
    measure,
  );
  const rule = top.map((cell, index) => `${'-'.repeat(measure(cell) - 1)}${flushRight[index] ? ':' : '-'}`);
  return [top, rule, ...body].map((row) => `| ${row.join(' | ')} |`).join('\n');
}

function blockTexts(blocks: readonly Block[], level: number, measure: Measure): string[] {
  return blocks.flatMap((block): string[] => {
    switch (block.kind) {
      case 'paragraph':
        return [blockLine(block.line)];
      case 'list':
        return [block.items.map((item) => `- ${blockLine(item)}`).join('\n')];
      case 'grid':
        return [gridText(block, measure)];
      case 'section':
        return [`${'#'.repeat(level)} ${inline(block.title)}`, ...blockTexts(block.blocks, level + 1, measure)];
      case 'fold':
        return [
          `<details><summary>${block.title}</summary>`,
          ...blockTexts(block.blocks, level, measure),
          '</details>',
        ];
      default:
        return [];
    }
  });
}

export async function markdownOutline(page: Outline): Promise<string> {
  return `${[`## ${inline(page.title)}`, ...blockTexts(page.blocks, 3, await measureFor(page))].join('\n\n')}\n`;
}

export async function markdownReport(report: Report): Promise<string> {
  const measure = await measureFor(report);
  const write = (limits: Limits) => {
    const { title, firstPage, blocks } = outline(report, limits);
    const notice = limits === FULL ? [] : [SHORTENED];
    return `${[`## ${inline(title)}`, ...notice, ...blockTexts([...firstPage, ...blocks], 3, measure)].join('\n\n')}\n`;
  };
  let text = write(FULL);
  for (const limits of EVER_SHORTER) {
    if (Buffer.byteLength(text) <= MOST_BYTES) break;
    text = write(limits);
  }
  return text;
}
