import { homedir } from 'node:os';
import { sep } from 'node:path';
import { both, SIDES } from '../../model/sides.ts';
import { formatCost } from '../../present/display/cost.ts';
import { type Command, keyOf } from '../keys.ts';
import type { Explorer } from '../state/explorer.ts';
import type { Prompt } from '../state/prompt.ts';
import type { Size } from '../terminal.ts';
import {
  atMost,
  BLANK,
  clipLine,
  dim,
  joined,
  type Line,
  spread,
  strong,
  tail,
  toned,
  widthOf,
  wrap,
} from '../text/line.ts';

const ROOMY_HEIGHT = 16;
const ONE_LINE_FOOTER_WIDTH = 150;
const WIDEST_CRUMB = 36;
const LAST_TO_GO: readonly Command[] = ['save', 'back', 'help', 'quit'];

function breadcrumbs(crumbs: readonly string[], width: number): Line {
  const parts = crumbs.map((crumb, index) =>
    clipLine([toned(index === crumbs.length - 1 ? 'accent' : undefined, crumb)], WIDEST_CRUMB),
  );
  const from = (first: number) => joined([first > 0 && [dim('…')], ...parts.slice(first)], ' > ');
  return parts.map((_, first) => from(first)).find((line) => widthOf(line) <= width) ?? parts.at(-1) ?? BLANK;
}

/** Folders are often called old and new, which would read as a stutter after the sides' own names. */
function placeName(label: string): string {
  return SIDES.some((side) => side === label) ? `.${sep}${label}` : label.replace(`${homedir()}${sep}`, `~${sep}`);
}

export function headerLines(explorer: Explorer, { width, height }: Size): Line[] {
  const unsaved = explorer.session?.edits.length ?? 0;
  const badge = unsaved > 0 ? [toned('warn', `${unsaved} unsaved`)] : BLANK;
  const crumbs = ['driftscope', ...explorer.screens.map((screen) => screen.crumb)];
  const top = spread(breadcrumbs(crumbs, width - (unsaved > 0 ? widthOf(badge) + 2 : 0)), badge, width);
  if (height < ROOMY_HEIGHT) return height > 2 ? [top] : [];
  const { place } = explorer;
  if (!place) return [top, BLANK];
  const title = place.title ? [strong(place.title)] : BLANK;
  const names = both((side) => placeName(place.sides[side]));
  const room = width - widthOf(title) - 14;
  // A short name leaves its room to the other.
  const each = Math.max(room >> 1, room - Math.min(...SIDES.map((side) => widthOf([names[side]]))));
  const sides = SIDES.map((side) => [toned(side, side), ' ', dim(tail(names[side], each))]);
  return [top, joined([title, ...sides], '   ')];
}

function promptLine({ question, text, refusal }: Prompt, width: number): Line[] {
  const label = [toned('accent', `${question?.label}: `)];
  const typed = tail(question?.secret ? '•'.repeat([...text].length) : text, Math.max(8, width - widthOf(label) - 1));
  const line = [...label, typed, '▏', dim(text ? '' : (question?.suggestion ?? ''))];
  return [...(refusal ? atMost(2, wrap(refusal, width, { tone: 'bad' })) : []), line];
}

function statusLines({ prompt, notice, session }: Explorer, { width, height }: Size): Line[] {
  if (prompt) return promptLine(prompt, width);
  if (notice) return atMost(height < ROOMY_HEIGHT ? 1 : 4, wrap(notice.text, width, { tone: notice.tone }));
  if (height < ROOMY_HEIGHT) return [];
  const cost = session?.log.cost.queries ? ` ${formatCost([session.log.cost])} ──` : '';
  return [[dim(cost.padStart(width, '─'))]];
}

type Hint = { readonly key: string; readonly label: string; readonly kept?: boolean };

function hintsOf(explorer: Explorer): Hint[] {
  if (explorer.prompt) {
    return [
      { key: 'enter', label: explorer.prompt.verb },
      { key: 'esc', label: 'cancel' },
    ];
  }
  return explorer
    .offers()
    .flatMap(({ command, label }) => (label ? { key: keyOf(command), label, kept: LAST_TO_GO.includes(command) } : []));
}

function packed(hints: readonly Hint[], width: number): Line[] {
  const lines: Line[] = [];
  for (const { key, label } of hints) {
    const hint = [toned('accent', key), ` ${label}`];
    const longer = [...(lines.at(-1) ?? []), '  ', ...hint];
    if (lines.length > 0 && widthOf(longer) <= width) lines[lines.length - 1] = longer;
    else lines.push(hint);
  }
  return lines;
}

/** As many hints as fit. The help lists the rest, so its own hint stays to the last. */
function hintLines(all: readonly Hint[], width: number, count: number): Line[] {
  let hints = all;
  while (packed(hints, width).length > count) {
    const going =
      hints.findLast(({ kept }, index) => !kept && index > 0) ?? hints.findLast(({ key }) => key !== keyOf('help'));
    hints = hints.filter((hint) => hint !== going);
  }
  const lines = packed(hints, width);
  return Array.from({ length: count }, (_, index) => lines[index] ?? BLANK);
}

export function footerLines(explorer: Explorer, size: Size): Line[] {
  const status = statusLines(explorer, size);
  if (size.height < ROOMY_HEIGHT && status.length > 0) return status.slice(-1);
  const count = size.height >= ROOMY_HEIGHT && size.width < ONE_LINE_FOOTER_WIDTH ? 2 : 1;
  return size.height > 1 ? [...status, ...hintLines(hintsOf(explorer), size.width, count)] : [];
}
