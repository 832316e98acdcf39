import { type PropsWithChildren, useMemo } from 'react';
import { useStore } from 'zustand';
import { useExplorer } from '../hooks/use-explorer.ts';
import { useKeys } from '../hooks/use-keys.ts';
import { type Child, LevelContext, useLevel } from '../hooks/use-navigation.ts';
import { useRoom } from '../hooks/use-room.ts';
import type { Actions } from '../keys.ts';
import type { Trail } from '../store/explorer.ts';
import type { Place } from '../store/project-session.ts';
import type { Prompt } from '../store/prompt.ts';
import { wrapped } from '../text/width.ts';
import { Header } from './header.tsx';
import { type Hint, Hints, hintsOf } from './hints.tsx';
import { Area } from './layout/area.tsx';
import { CostLine, PromptLine } from './status-line.tsx';
import { Line } from './text.tsx';

const ROOMY_HEIGHT = 16;
const ONE_LINE_OF_HINTS = 150;
const MOST_MESSAGE_LINES = 4;

function promptHints({ questions, answers, verb }: Prompt): Hint[] {
  return [
    { key: 'enter', label: answers.length === questions.length - 1 ? verb : 'next' },
    { key: 'esc', label: 'cancel' },
  ];
}

/** The header, the screen's own content, the status line and the keys: exactly as tall as the terminal. */
function Frame({ trail, actions, children }: PropsWithChildren<{ trail: Trail; actions: Actions }>) {
  const { width, height } = useRoom();
  const { notice, prompt, ending } = useStore(useExplorer().store);
  const offers = useKeys(actions, trail);
  const roomy = height >= ROOMY_HEIGHT;
  const message = prompt ? prompt.refusal && { text: prompt.refusal, tone: 'bad' as const } : notice;
  const messageLines = message ? wrapped(message.text, width, roomy ? MOST_MESSAGE_LINES : 1) : [];

  const header = roomy ? 2 : Number(height > 2);
  const status = Math.max(Number(roomy), messageLines.length + (prompt ? 1 : 0));
  const hints = roomy ? (width < ONE_LINE_OF_HINTS ? 2 : 1) : Number(status === 0 && height > 1);
  return (
    <>
      <Area height={header}>
        <Header trail={trail} />
      </Area>
      <Area height={height - header - status - hints}>{children}</Area>
      <Area height={status}>
        {messageLines.map((text, index) => (
          <Line key={index} tone={message ? message.tone : undefined}>
            {text}
          </Line>
        ))}
        {prompt ? <PromptLine prompt={prompt} /> : !message && <CostLine />}
      </Area>
      <Area height={hints}>{!ending && <Hints hints={prompt ? promptHints(prompt) : hintsOf(offers)} />}</Area>
    </>
  );
}

type Props = PropsWithChildren<{
  readonly crumb: string;
  /** Set where this screen, and those opened from it, show something other than the open project. */
  readonly place?: Place;
  /** What its keys do now, in the order of the footer. */
  readonly actions: Actions;
  readonly child?: Pick<Child, 'screen' | 'close'>;
}>;

/** What every screen returns. While another is in front, it keeps its state and draws nothing of its own. */
export function Screen({ crumb, place, actions, child, children }: Props) {
  const { trail: before, covered } = useLevel();
  const trail = useMemo(
    () => ({ crumbs: [...before.crumbs, crumb], place: place ?? before.place }),
    [before, crumb, place],
  );
  const back = child?.close;
  const next = useMemo(() => ({ trail, back, covered }), [trail, back, covered]);
  if (child?.screen) return <LevelContext value={next}>{child.screen}</LevelContext>;
  if (covered) return null;
  return (
    <Frame trail={trail} actions={actions}>
      {children}
    </Frame>
  );
}
