import { Box, type DOMElement, measureElement } from 'ink';
import { type PropsWithChildren, useLayoutEffect, useRef } from 'react';
import { useWide } from '../../hooks/use-room.ts';
import type { Scroll } from '../../hooks/use-scroll.ts';
import { Line } from '../text.tsx';
import { Area } from './area.tsx';
import { Pane, usePaneRoom } from './pane.tsx';

type Props = PropsWithChildren<{ readonly scroll: Scroll; readonly title?: string; readonly active?: boolean }>;

/** A pane whose content may be taller than it is. */
export function Page({ scroll: { above, below, onMeasured }, title, active = true, children }: Props) {
  const wide = useWide();
  const { height } = usePaneRoom();
  // With no frame to write on, the last line says what is hidden.
  const shown = wide ? height : Math.max(1, height - 1);
  const content = useRef<DOMElement>(null);
  useLayoutEffect(() => {
    const total = content.current ? measureElement(content.current).height : 0;
    onMeasured(Math.max(0, total - shown), shown);
  });

  const note = below > 0 ? `↓ ${below} more` : above > 0 ? `↑ ${above} above` : undefined;
  return (
    <Pane title={title} note={note} active={active} extent={{ top: above, shown, total: above + shown + below }}>
      <Area height={shown}>
        <Box ref={content} flexDirection="column" flexShrink={0} marginTop={-above}>
          {children}
        </Box>
      </Area>
      {!wide && (
        <Box justifyContent="flex-end">
          <Line tone="dim">{note}</Line>
        </Box>
      )}
    </Pane>
  );
}
