import type { Report } from '../../model/result.ts';
import { type Block, type Cell, type Grid, lineOf, plainText, type Span, textOf, UNLIMITED } from '../document.ts';
import { escapeMarkup } from '../escape.ts';
import { outline } from '../outline/report.ts';
import { chartHtml } from './charts.ts';
import { STYLE } from './style.ts';

/** A second line of defence: whatever the data holds, the page runs nothing and fetches nothing. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

/** It shows only on paper. */
const SIGNATURE = '<div class="signature"><span>Accepted by</span><span>Date</span><span>Signature</span></div>';

function spanHtml(span: Span): string {
  const text = escapeMarkup(textOf(span));
  if (typeof span === 'string') return text;
  if (span.kind === 'badge') return `<span class="badge ${span.tone}">${text}</span>`;
  const element = `<${span.kind}>${text}</${span.kind}>`;
  return 'link' in span && span.link ? `<a href="#${span.link}">${element}</a>` : element;
}

const inline = (cell: Cell) => lineOf(cell).map(spanHtml).join('');

/** The characters that fit across a printed table. */
const PAPER_WIDTH = 90;

/** On paper it fits only if words are broken, which is ugly wherever it is not needed. */
function isWide({ head, rows }: Grid): boolean {
  const longestWord = (cell: Cell = '') =>
    Math.max(
      ...plainText(cell)
        .split(' ')
        .map(({ length }) => length),
    );
  const widths = head.map((top, index) =>
    rows.reduce((most, row) => Math.max(most, longestWord(row[index])), longestWord(top)),
  );
  return widths.reduce((sum, width) => sum + width + 2, 0) > PAPER_WIDTH;
}

function gridHtml(grid: Grid): string {
  const { head, figures = [], rows } = grid;
  const row = (cells: readonly Cell[], tag: 'th' | 'td') =>
    `<tr>${cells
      .map(
        (cell, index) =>
          `<${tag}${figures.includes(head[index] ?? '') ? ' class="figure"' : ''}>${inline(cell)}</${tag}>`,
      )
      .join('')}</tr>`;
  const body = rows.map((cells) => row(cells, 'td')).join('\n');
  return `<div class="grid${isWide(grid) ? ' wide' : ''}"><table><thead>${row(head, 'th')}</thead><tbody>\n${body}\n</tbody></table></div>`;
}

function blockHtml(block: Block, level: number): string {
  switch (block.kind) {
    case 'paragraph':
      return `<p>${inline(block.line)}</p>`;
    case 'list':
      return `<ul>${block.items.map((item) => `<li>${inline(item)}</li>`).join('\n')}</ul>`;
    case 'grid':
      return gridHtml(block);
    case 'chart':
      return chartHtml(block.chart);
    case 'section': {
      const id = block.anchor ? ` id="${block.anchor}"` : '';
      return `<section${id}><h${level}>${inline(block.title)}</h${level}>\n${blocksHtml(block.blocks, level + 1)}</section>`;
    }
    case 'fold':
      return `<details><summary>${inline(block.title)}</summary>\n${blocksHtml(block.blocks, level)}</details>`;
  }
}

function blocksHtml(blocks: readonly Block[], level: number): string {
  return blocks.map((block) => blockHtml(block, level)).join('\n');
}

export function htmlReport(report: Report): string {
  const { title, firstPage, blocks } = outline(report, UNLIMITED);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeMarkup(plainText(title))} - driftscope</title>
<style>${STYLE}</style>
</head>
<body>
<main>
<header>
<h1>${inline(title)}</h1>
${blocksHtml(firstPage, 2)}
${SIGNATURE}
</header>
${blocksHtml(blocks, 2)}
</main>
</body>
</html>
`;
}
