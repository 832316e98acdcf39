import { useCallback, useState } from 'react';
import type { SavePreview } from '../../project/project.ts';
import { Page } from '../components/layout/page.tsx';
import { Labelled } from '../components/remarks.tsx';
import { Screen } from '../components/screen.tsx';
import { TaskStatus } from '../components/task-status.tsx';
import { Blank, Paragraph, Span } from '../components/text.tsx';
import { useExplorer } from '../hooks/use-explorer.ts';
import { useLevel } from '../hooks/use-navigation.ts';
import { useScroll } from '../hooks/use-scroll.ts';
import { useTask } from '../hooks/use-task.ts';
import type { ProjectSession } from '../store/project-session.ts';
import type { Tone } from '../theme.ts';

const DIFF_TONES: Record<string, Tone> = { '+': 'good', '-': 'bad', '@': 'dim' };

type Change = SavePreview & { readonly diff: readonly string[] };

async function changeOf(session: ProjectSession): Promise<Change> {
  const { structuredPatch } = await import('diff');
  const preview = await session.project.previewSave(session.edits);
  const { hunks } = structuredPatch('', '', preview.before ?? '', preview.after);
  const diff = hunks.flatMap(({ newStart, lines }) => [`@ line ${newStart}`, ...lines.map((line) => line.trimEnd())]);
  return { ...preview, diff };
}

function Diff({ change: { diff, before, path } }: { readonly change: Change }) {
  const outcome = diff.length === 0 ? 'Nothing changes in' : before === undefined ? 'This creates' : 'This changes';
  return (
    <>
      <Paragraph tone="strong">{`${outcome} ${path}`}</Paragraph>
      <Blank />
      {diff.map((line, index) => {
        const tone = DIFF_TONES[line.charAt(0)];
        const [lead = ''] = /^.?\s*/.exec(line) ?? [];
        return (
          <Labelled key={index} label={<Span tone={tone}>{lead}</Span>} margin={lead.length}>
            <Paragraph tone={tone}>{line.slice(lead.length)}</Paragraph>
          </Labelled>
        );
      })}
    </>
  );
}

/** Shows what saving would change in the config, and writes it. */
export function SaveScreen({ session, quitting }: { readonly session: ProjectSession; readonly quitting: boolean }) {
  const explorer = useExplorer();
  const { back } = useLevel();
  const scroll = useScroll();
  const leave = () => (quitting ? explorer.end('quit') : back?.());
  const change = useTask(useCallback(() => changeOf(session), [session]));
  const [write, setWrite] = useState<() => Promise<void>>();
  const writing = useTask(write);

  const save = async () => {
    await session.save();
    explorer.say(`Saved ${session.project.configPath}`);
    leave();
  };
  const discard = () => {
    session.discard();
    explorer.say('Discarded.', 'warn');
    leave();
  };
  return (
    <Screen
      crumb="save"
      actions={{
        write: change.value &&
          !writing.running && { label: quitting ? 'save and quit' : 'write', run: () => setWrite(() => save) },
        discard: { label: quitting ? 'quit without saving' : 'discard', run: discard },
        ...change.actions,
        ...writing.actions,
        ...scroll.actions,
        quit: quitting ? false : undefined,
      }}
    >
      <Page title="Unsaved changes" scroll={scroll}>
        {quitting && <Paragraph tone="warn">There are unsaved changes. Save them before quitting?</Paragraph>}
        <TaskStatus task={change} doing="Reading the config" />
        <TaskStatus task={writing} doing="Writing" />
        {change.value && <Diff change={change.value} />}
      </Page>
    </Screen>
  );
}
