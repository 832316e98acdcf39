import { Text, type TextProps } from 'ink';
import type { Span, Tone } from '../text/line.ts';

const COLOURS: Record<Tone, TextProps> = {
  good: { color: 'green' },
  bad: { color: 'red' },
  warn: { color: 'yellow' },
  unknown: { color: 'yellow' },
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

type Props = { readonly spans: readonly Span[]; readonly selected: boolean };

/** One line, already escaped and cut to size. */
export function Row({ spans, selected }: Props) {
  return (
    <Text inverse={selected} wrap="truncate">
      {spans.map(({ text, tone }, index) =>
        tone && text && !selected ? (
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
