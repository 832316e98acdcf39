import { Box } from 'ink';
import { type PropsWithChildren, useMemo } from 'react';
import { RoomContext, useRoom } from '../../hooks/use-room.ts';
import type { Size } from '../../terminal/terminal.ts';

/** Tells its children how much room they have. What is not given stays as it was. */
export function Room({ children, ...given }: PropsWithChildren<Partial<Size>>) {
  const outer = useRoom();
  const width = Math.max(1, given.width ?? outer.width);
  const height = Math.max(0, given.height ?? outer.height);
  return <RoomContext value={useMemo(() => ({ width, height }), [width, height])}>{children}</RoomContext>;
}

/** A box of exactly this size. What is too tall for it is cut off, where Ink would squeeze it. */
export function Area({ children, ...given }: PropsWithChildren<Partial<Size>>) {
  const { width, height } = { ...useRoom(), ...given };
  if (height <= 0) return null;
  return (
    <Box width={width} height={height} flexShrink={0} flexDirection="column" overflowY="hidden">
      <Box flexShrink={0} flexDirection="column">
        <Room width={width} height={height}>
          {children}
        </Room>
      </Box>
    </Box>
  );
}
