import { homedir } from 'node:os';
import { sep } from 'node:path';
import { Box } from 'ink';
import { memo } from 'react';
import { both, SIDES } from '../../model/sides.ts';
import { useSession } from '../hooks/use-explorer.ts';
import { useLive } from '../hooks/use-live.ts';
import { useRoom } from '../hooks/use-room.ts';
import type { Trail } from '../store/explorer.ts';
import type { Place } from '../store/project-session.ts';
import { fitted, tail, widthOf } from '../text/width.ts';
import { Dim, Joined, Line, Span, Spread } from './text.tsx';

const WIDEST_CRUMB = 36;
const SEPARATOR = ' > ';

/** Drops crumbs from the start until they fit. */
function Breadcrumbs({ crumbs, width }: { crumbs: readonly string[]; width: number }) {
  const all = ['driftscope', ...crumbs].map((crumb) => fitted(crumb, WIDEST_CRUMB));
  const from = (first: number) => [...(first > 0 ? ['…'] : []), ...all.slice(first)];
  const shown =
    all.map((_, first) => from(first)).find((each) => widthOf(each.join(SEPARATOR)) <= width) ?? all.slice(-1);
  return (
    <Joined by={SEPARATOR}>
      {shown.map((crumb, index) => (
        <Span key={index} tone={index === shown.length - 1 ? 'accent' : index === 0 ? 'strong' : undefined}>
          {crumb}
        </Span>
      ))}
    </Joined>
  );
}

/** Folders are often called old and new, which would read as a stutter after the sides' own names. */
function sideName(label: string): string {
  return SIDES.some((side) => side === label) ? `.${sep}${label}` : label.replace(`${homedir()}${sep}`, `~${sep}`);
}

function Sides({ title = '', sides }: Place) {
  const names = both((side) => sideName(sides[side]));
  const room = useRoom().width - widthOf(title) - 14;
  // A short name leaves its room to the other.
  const each = Math.max(room >> 1, room - Math.min(...SIDES.map((side) => widthOf(names[side]))));
  return (
    <Line>
      <Joined by="   ">
        {title && <Span tone="strong">{title}</Span>}
        {SIDES.map((side) => (
          <Span key={side}>
            <Span tone={side}>{side}</Span> <Dim>{tail(names[side], each)}</Dim>
          </Span>
        ))}
      </Joined>
    </Line>
  );
}

/** The way to this screen, and under it the two sides. */
export const Header = memo(function Header({ trail }: { readonly trail: Trail }) {
  const { width } = useRoom();
  const session = useSession();
  const { edits = [] } = useLive(session?.store) ?? {};
  const unsaved = edits.length > 0 ? `${edits.length} unsaved` : '';
  const place = trail.place ?? session?.place;
  return (
    <Box flexDirection="column">
      <Spread right={<Span tone="warn">{unsaved}</Span>}>
        <Breadcrumbs crumbs={trail.crumbs} width={width - unsaved.length - 2} />
      </Spread>
      {place && <Sides {...place} />}
    </Box>
  );
});
