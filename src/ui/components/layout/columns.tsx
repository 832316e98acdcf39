import { Box } from 'ink';
import type { ReactNode } from 'react';
import { useRoom, useWide } from '../../hooks/use-room.ts';
import { Room } from './area.tsx';

const GUTTER = 4;

/** The two halves of a page: side by side on a wide terminal, and otherwise one after the other. */
export function Columns({ left, right }: { readonly left: ReactNode; readonly right: ReactNode }) {
  const { width } = useRoom();
  const wide = useWide();
  const each = wide ? (width - GUTTER) >> 1 : width;
  return (
    <Box flexDirection={wide ? 'row' : 'column'} columnGap={GUTTER}>
      <Room width={each}>
        <Box width={each} flexDirection="column">
          {left}
        </Box>
        <Box width={each} flexDirection="column">
          {right}
        </Box>
      </Room>
    </Box>
  );
}
