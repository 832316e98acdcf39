import type { TextProps } from 'ink';
import type { Tone as ResultTone } from '../present/display/tones.ts';

export type Tone = ResultTone | 'dim' | 'strong' | 'heading' | 'accent' | 'mark' | 'old' | 'new' | 'cursor';

// Only the terminal's own sixteen colours, so that they suit its theme, light or dark.
const STYLES: Record<Tone, TextProps> = {
  good: { color: 'green' },
  bad: { color: 'red' },
  warn: { color: 'yellow' },
  unknown: { color: 'yellow' },
  dim: { dimColor: true },
  strong: { bold: true },
  heading: { dimColor: true, underline: true },
  accent: { color: 'cyan', bold: true },
  mark: { color: 'red', underline: true },
  old: { color: 'blueBright' },
  new: { color: 'magenta' },
  cursor: { color: 'cyan', inverse: true },
};

export const HAS_COLOUR = !process.env.NO_COLOR;

export function styleOf(tone: Tone | undefined): TextProps {
  const style = tone ? STYLES[tone] : {};
  return HAS_COLOUR ? style : { ...style, color: undefined };
}
