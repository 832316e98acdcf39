// A terminal's screen as SVG. Blocks and frames are drawn as shapes, so that they join up in any font.
import type { IBufferCell, Terminal } from '@xterm/headless';

const CELL = { width: 8, height: 17 };
const MARGIN = 14;
const BACKGROUND = '#16181f';
const FOREGROUND = '#d5d9e4';
const DIM = '#7b8294';
const BASIC = ['#16181f', '#f2707f', '#8fd17a', '#e8c06b', '#6ca6f5', '#d38af0', '#5fcbd6', '#d5d9e4'];
const RISING = '▁▂▃▄▅▆▇█';

/** Paths within a cell whose corner is 0,0. */
const RULES: Record<string, string> = {
  '─': 'M0 8.5h8',
  '━': 'M0 8.5h8',
  '╸': 'M0 8.5h4',
  '│': 'M4 0v17',
  '┃': 'M4 0v17',
  '┬': 'M0 8.5h8M4 8.5v4',
  '╭': 'M8 8.5q-4 0-4 4V17',
  '╮': 'M0 8.5q4 0 4 4V17',
  '╰': 'M8 8.5q-4 0-4-4V0',
  '╯': 'M0 8.5q4 0 4-4V0',
};

const escaped = (text: string) => text.replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`);

function colourOf(cell: IBufferCell): string {
  if (cell.isFgPalette()) return BASIC[cell.getFgColor() % 8];
  return cell.isDim() ? DIM : FOREGROUND;
}

export function pictureOf({ buffer, cols, rows }: Terminal, title: string): string {
  const paths = new Map<string, string>();
  const addPath = (style: string, path: string) => paths.set(style, (paths.get(style) ?? '') + path);
  const texts: string[] = [];
  for (let row = 0; row < rows; row++) {
    const words: { style: string; places: number[]; text: string }[] = [];
    for (let column = 0; column < cols; column++) {
      const cell = buffer.active.getLine(row)?.getCell(column) as IBufferCell;
      const [x, y, char, colour] = [column * CELL.width, row * CELL.height, cell.getChars(), colourOf(cell)];
      const fill = (width: number, height: number) =>
        addPath(`fill="${colour}"`, `M${x} ${y + CELL.height}h${width}v${-height}h${-width}z`);
      const ink = cell.isInverse() ? BACKGROUND : colour;
      if (cell.isInverse()) fill(CELL.width, CELL.height);
      if (cell.isUnderline()) addPath(`stroke="${colour}"`, `M${x} ${y + CELL.height - 0.5}h${CELL.width}`);
      if (!char.trim()) continue;
      if (RULES[char]) {
        const path = RULES[char]
          .replace(/M([\d.]+) ([\d.]+)/g, (_, left, top) => `M${x + Number(left)} ${y + Number(top)}`)
          .replace(/V(\d+)/, (_, top) => `V${y + Number(top)}`);
        addPath(`fill="none" stroke="${ink}" stroke-width="${'━╸┃'.includes(char) ? 3 : 1}"`, path);
      } else if (!cell.isInverse() && RISING.includes(char))
        fill(CELL.width, ((RISING.indexOf(char) + 1) * CELL.height) / 8);
      else {
        const style = `fill="${ink}"${cell.isBold() ? ' font-weight="bold"' : ''}`;
        if (words.at(-1)?.style !== style) words.push({ style, places: [], text: '' });
        const word = words[words.length - 1];
        word.places.push(x);
        word.text += char;
      }
    }
    const y = row * CELL.height + 13;
    texts.push(
      ...words.map(
        ({ style, places, text }) => `<text x="${places.join(' ')}" y="${y}" ${style}>${escaped(text)}</text>`,
      ),
    );
  }
  const [width, height] = [cols * CELL.width + 2 * MARGIN, rows * CELL.height + 2 * MARGIN];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" height="${height}">`,
    `<title>${escaped(title)}</title>`,
    `<rect width="${width}" height="${height}" rx="8" fill="${BACKGROUND}"/>`,
    `<g transform="translate(${MARGIN} ${MARGIN})" font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="13.3">`,
    ...[...paths].map(([style, path]) => `<path ${style} d="${path}"/>`),
    ...texts,
    '</g>',
    '</svg>\n',
  ].join('\n');
}
