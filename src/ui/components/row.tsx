import { Text, type TextProps } from 'ink';
import { clipLine, fit, type Line, type Tone } from '../text/line.ts';

const COLOURS: Record<Tone, TextProps> = {
  good: { color: 'green' },
  bad: { color: 'red' },
  warn: { color: 'yellow' },
  dim: { dimColor: true },
  strong: { bold: true },
  accent: { color: 'cyan', bold: true },
  mark: { color: 'red', inverse: true },
  old: { color: 'cyan' },
  new: { color: 'magenta' },
};

export function styleOf(tone: Tone | undefined): TextProps {
  const style = tone ? COLOURS[tone] : {};
  return process.env.NO_COLOR ? { ...style, color: undefined } : style;
}

type Props = { readonly line: Line; readonly width: number; readonly selected?: boolean };

/** One line, never wider than `width`. All text passes through here, so none of it can drive the terminal. */
export function Row({ line, width, selected = false }: Props) {
  const spans = clipLine(selected ? fit(line, width) : line, width).filter(({ text }) => text !== '');
  return (
    <Text inverse={selected} wrap="truncate">
      {spans.length === 0 && ' '}
      {spans.map(({ text, tone }, index) =>
        tone && !selected ? (
          <Text key={index} {...styleOf(tone)}>
            {text}
          </Text>
        ) : (
          text
        ),
      )}
    </Text>
  );
}
