// Ways to share a room. In each, `children` are the main part and get what is left.
import { Box } from 'ink';
import type { PropsWithChildren, ReactNode } from 'react';
import { useRoom, useWide } from '../../hooks/use-room.ts';
import { Area } from './area.tsx';
import { Pane, useFrameLines } from './pane.tsx';

/** A list's heading and three of its lines. */
const SMALLEST_MAIN = 4;
const ROOMY_MAIN = 8;
const LIST_SHARE = 0.45;

type PartProps = PropsWithChildren<{ readonly content: ReactNode; readonly lines: number; readonly title?: string }>;

/** Puts `content` on top, in a pane of its own if it has a title. It is cut where room is short. */
export function Above({ content, lines, title, children }: PartProps) {
  const room = useRoom();
  const frame = useFrameLines();
  const wanted = lines > 0 && title !== undefined ? lines + frame : lines;
  const height = Math.max(0, Math.min(wanted, room.height - frame - SMALLEST_MAIN));
  return (
    <>
      <Area height={height}>{title === undefined ? content : <Pane title={title}>{content}</Pane>}</Area>
      <Area height={room.height - height}>{children}</Area>
    </>
  );
}

/** Puts `content` underneath, unless room is short. */
export function Below({ content, lines, children }: Omit<PartProps, 'title'>) {
  const room = useRoom();
  const height = room.height - lines >= ROOMY_MAIN ? lines : 0;
  return (
    <>
      <Area height={room.height - height}>{children}</Area>
      <Area height={height}>{content}</Area>
    </>
  );
}

type BesideProps = PropsWithChildren<{
  readonly content: ReactNode;
  /** The part of the width that the main part takes. */
  readonly share: number;
}>;

export function Beside({ content, share, children }: BesideProps) {
  const room = useRoom();
  const width = Math.round(room.width * share);
  return (
    <Box>
      <Area width={width}>{children}</Area>
      <Area width={room.width - width}>{content}</Area>
    </Box>
  );
}

type DetailProps = PropsWithChildren<{
  readonly share: number;
  readonly title: string | undefined;
  /** All about the selected item, in a pane beside the list. */
  readonly detail: ReactNode;
  /** What a narrow terminal gets instead, in a few lines under the list. */
  readonly brief?: ReactNode;
  readonly briefLines?: number;
}>;

/** A list, and what there is to say about the item under its cursor. */
export function WithDetail({ share, title, detail, brief, briefLines = 0, children }: DetailProps) {
  return useWide() ? (
    <Beside share={share} content={<Pane title={title}>{detail}</Pane>}>
      {children}
    </Beside>
  ) : (
    <Below content={brief} lines={briefLines}>
      {children}
    </Below>
  );
}

type ListAndPageProps = PropsWithChildren<{
  readonly list: ReactNode;
  readonly listLines: number;
}>;

/** A short list and a long page: side by side, or on a narrow terminal the list above the page. */
export function ListAndPage({ list, listLines, children }: ListAndPageProps) {
  const { height } = useRoom();
  const wide = useWide();
  if (!list) return children;
  return wide ? (
    <Beside share={0.5} content={children}>
      {list}
    </Beside>
  ) : (
    <Above content={list} lines={Math.min(listLines, Math.ceil(height * LIST_SHARE))}>
      {children}
    </Above>
  );
}
