import { Box } from 'ink';
import type { PropsWithChildren, ReactNode } from 'react';
import { useRoom, useWide } from '../../hooks/use-room.ts';
import type { Size } from '../../terminal/terminal.ts';
import { styleOf } from '../../theme.ts';
import { Line, Paragraph } from '../text.tsx';
import { Area } from './area.tsx';

/** Which lines of how many are showing. */
type Extent = { readonly top: number; readonly shown: number; readonly total: number };

type Props = PropsWithChildren<{
  readonly title?: string;
  /** Stands in the lower edge of the frame. */
  readonly note?: string;
  /** The keys act on this pane. */
  readonly active?: boolean;
  readonly extent?: Extent;
  /** No space between the frame and what is in it. */
  readonly flush?: boolean;
}>;

/** The lines that a pane's frame takes. A narrow terminal has no frames. */
export const useFrameLines = () => (useWide() ? 2 : 0);

/** The room within a pane that fills the present room. */
export function usePaneRoom(flush = false): Size {
  const { width, height } = useRoom();
  const frame = useFrameLines();
  return { width: width - frame * (flush ? 1 : 2), height: height - frame };
}

function Over({ left, top, width, children }: { left: number; top: number; width?: number; children: ReactNode }) {
  return (
    <Box position="absolute" marginLeft={left} marginTop={top} width={width}>
      {children}
    </Box>
  );
}

function Scrollbar({ extent: { top, shown, total }, left, height }: { extent: Extent; left: number; height: number }) {
  const length = Math.max(1, Math.round((height * shown) / total));
  const start = Math.round(((height - length) * top) / (total - shown));
  return (
    <Over left={left} top={1 + start}>
      <Paragraph tone="accent">{Array(length).fill('┃').join('\n')}</Paragraph>
    </Over>
  );
}

/** Fills its room. On a wide terminal it has a frame, which carries its title. */
export function Pane({ title, note, active = false, extent, flush = false, children }: Props) {
  const { width, height } = useRoom();
  const inner = usePaneRoom(flush);
  if (!useWide()) return <Area>{children}</Area>;
  const borderColor = active ? styleOf('accent').color : undefined;
  return (
    <Box width={width} height={height} flexShrink={0}>
      <Box flexGrow={1} borderStyle="round" borderColor={borderColor} borderDimColor={!active} paddingX={flush ? 0 : 1}>
        <Area {...inner}>{children}</Area>
      </Box>
      {title && (
        <Over left={2} top={0} width={width - 4}>
          <Line tone={active ? 'accent' : 'strong'}> {title} </Line>
        </Over>
      )}
      {note && (
        <Over left={width - note.length - 4} top={height - 1}>
          <Line tone="dim"> {note} </Line>
        </Over>
      )}
      {extent && extent.total > extent.shown && <Scrollbar extent={extent} left={width - 1} height={inner.height} />}
    </Box>
  );
}
