// Sentences with a word in the margin, so that those under one another read as a form.
import { Box } from 'ink';
import type { PropsWithChildren, ReactNode } from 'react';
import { useRoom } from '../hooks/use-room.ts';
import { wrapped } from '../text/width.ts';
import type { Tone } from '../theme.ts';
import { Room } from './layout/area.tsx';
import { Line, Paragraph, Span } from './text.tsx';

export const MARGIN = 6;

export type Remark = { readonly label?: string; readonly text: string; readonly tone?: Tone; readonly lines?: number };

type LabelledProps = PropsWithChildren<{ readonly label?: ReactNode; readonly margin?: number }>;

export function Labelled({ label, margin = MARGIN, children }: LabelledProps) {
  const { width } = useRoom();
  return (
    <Box minHeight={1}>
      <Box width={margin} flexShrink={0}>
        <Line>{typeof label === 'string' ? <Span tone="strong">{label}</Span> : label}</Line>
      </Box>
      <Box width={width - margin} flexDirection="column">
        <Room width={width - margin}>{children}</Room>
      </Box>
    </Box>
  );
}

export function Remarks({ remarks }: { readonly remarks: readonly Remark[] }) {
  return remarks.map(({ label, text, tone, lines }, index) => (
    <Labelled key={index} label={label}>
      <Paragraph tone={tone} lines={lines}>
        {text}
      </Paragraph>
    </Labelled>
  ));
}

export function linesOfRemarks(remarks: readonly Remark[], width: number): number {
  return remarks.reduce((sum, { text, lines }) => sum + wrapped(text, width - MARGIN, lines).length, 0);
}

export function ErrorMessage({ lines, children }: { readonly lines?: number; readonly children: string }) {
  return (
    <Labelled label={<Span tone="bad">✗</Span>} margin={2}>
      <Paragraph tone="bad" lines={lines}>
        {children}
      </Paragraph>
    </Labelled>
  );
}

/** A blank line, a title and what belongs under it. */
export function Section({
  title,
  note,
  children,
}: PropsWithChildren<{ readonly title?: string; readonly note?: ReactNode }>) {
  return (
    <Box flexDirection="column" marginTop={1}>
      {title && (
        <Line>
          <Span tone="strong">{title}</Span> <Span tone="dim">{note}</Span>
        </Line>
      )}
      {children}
    </Box>
  );
}

/** For sections at the top of a pane: takes back the blank line that the first starts with. */
export function AtTop({ children }: PropsWithChildren) {
  return (
    <Box flexDirection="column" marginTop={-1}>
      {children}
    </Box>
  );
}
