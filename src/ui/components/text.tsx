// All text goes through here, so that whatever a user stored is spelled out and cannot move the cursor.
import { Box, Text } from 'ink';
import {
  Children,
  createContext,
  Fragment,
  isValidElement,
  type PropsWithChildren,
  type ReactNode,
  use,
  useMemo,
} from 'react';
import { useRoom } from '../hooks/use-room.ts';
import { type Glyph, runsOf } from '../text/bars.ts';
import { fitted, wrapped } from '../text/width.ts';
import { styleOf, type Tone } from '../theme.ts';

type Props = PropsWithChildren<{ readonly tone?: Tone }>;

/** True within the line under the cursor, which has one colour throughout. */
export const CursorContext = createContext(false);

function escaped(children: ReactNode, width: number): ReactNode {
  return Children.map(children, (child) => {
    if (typeof child === 'string') return fitted(child, width);
    const isFragment = isValidElement<PropsWithChildren>(child) && child.type === Fragment;
    return isFragment ? escaped(child.props.children, width) : child;
  });
}

/** Part of a line. */
export function Span({ tone, children }: Props) {
  const { width } = useRoom();
  return <Text {...(use(CursorContext) ? {} : styleOf(tone))}>{escaped(children, width)}</Text>;
}

export function Dim({ children }: PropsWithChildren) {
  return <Span tone="dim">{children}</Span>;
}

/** One line, cut to fit. With nothing in it, it takes no room. */
export function Line({ tone, children }: Props) {
  const { width } = useRoom();
  return (
    <Text wrap="truncate" {...styleOf(use(CursorContext) ? 'cursor' : tone)}>
      {escaped(children, width)}
    </Text>
  );
}

export function Blank() {
  return <Box height={1} />;
}

/** A line with something at its right edge, for which the rest is cut. */
export function Spread({ right, children }: PropsWithChildren<{ readonly right: ReactNode }>) {
  return (
    <Box height={1} justifyContent="space-between" columnGap={2}>
      <Line>{children}</Line>
      <Box flexShrink={0}>
        <Line>{right}</Line>
      </Box>
    </Box>
  );
}

/** Puts a separator between the children that are there. */
export function Joined({ by = ' · ', children }: PropsWithChildren<{ readonly by?: string }>) {
  const parts = Children.toArray(children).filter((part) => part !== '');
  return (
    <Span>
      {parts.flatMap((part, index) => (index > 0 ? [by.trim() ? <Dim key={`${index}`}>{by}</Dim> : by, part] : part))}
    </Span>
  );
}

export function Glyphs({ glyphs }: { readonly glyphs: readonly Glyph[] }) {
  return runsOf(glyphs).map(({ text, tone }, index) => (
    <Span key={index} tone={tone}>
      {text}
    </Span>
  ));
}

type ParagraphProps = { readonly tone?: Tone; readonly lines?: number; readonly children: string };

/** Wraps over at most `lines`. */
export function Paragraph({ tone, lines, children }: ParagraphProps) {
  const { width } = useRoom();
  const text = useMemo(() => wrapped(children, width, lines).join('\n'), [children, width, lines]);
  return <Text {...styleOf(tone)}>{text}</Text>;
}

/** Breaks SQL at the edge of its room. A statement over a wide table is far longer than a paragraph may be. */
export function Statement({ sql }: { readonly sql: string }) {
  const { width } = useRoom();
  const text = useMemo(() => {
    const pieces = sql.match(new RegExp(`.{1,${width}}(?:\\s|$)|.{1,${width}}`, 'gu')) ?? [];
    return pieces.flatMap((piece) => wrapped(piece.trimEnd(), width)).join('\n');
  }, [sql, width]);
  return <Text>{text}</Text>;
}
