import { Box } from 'ink';
import type { PropsWithChildren, ReactNode } from 'react';
import type { Verdict } from '../../model/result.ts';
import { VERDICTS } from '../../present/display/tones.ts';
import { Columns } from '../components/layout/columns.tsx';
import { Page } from '../components/layout/page.tsx';
import { VerdictMark } from '../components/marks.tsx';
import { Labelled } from '../components/remarks.tsx';
import { Screen } from '../components/screen.tsx';
import { Line, Paragraph, Span } from '../components/text.tsx';
import { useLevel } from '../hooks/use-navigation.ts';
import { useRoom } from '../hooks/use-room.ts';
import { useScroll } from '../hooks/use-scroll.ts';
import { BINDINGS, type Command, KEY_GROUPS } from '../keys.ts';

const TERM_WIDTH = 18;

function Entry({ term, children }: { readonly term: ReactNode; readonly children: string }) {
  const { width } = useRoom();
  const meaning = <Paragraph>{children}</Paragraph>;
  if (width >= TERM_WIDTH * 2)
    return (
      <Labelled label={term} margin={TERM_WIDTH}>
        {meaning}
      </Labelled>
    );
  return (
    <>
      <Line>{term}</Line>
      {meaning}
    </>
  );
}

function Group({ title, children }: PropsWithChildren<{ readonly title: string }>) {
  return (
    <Box flexDirection="column" marginBottom={1}>
      <Line tone="strong">{title}</Line>
      {children}
    </Box>
  );
}

function Keys({ title, commands }: { readonly title: string; readonly commands: readonly Command[] }) {
  if (commands.length === 0) return null;
  return (
    <Group title={title}>
      {commands.map((command) => (
        <Entry key={command} term={<Span tone="accent">{BINDINGS[command].keys.join(' ')}</Span>}>
          {BINDINGS[command].help}
        </Entry>
      ))}
    </Group>
  );
}

/** `commands` are those of the screen that it was opened on. */
export function HelpScreen({ commands }: { readonly commands: readonly Command[] }) {
  const { back } = useLevel();
  const scroll = useScroll();
  const here = (
    <>
      <Keys title="On this screen" commands={commands} />
      <Group title="Verdicts">
        {Object.entries(VERDICTS).map(([verdict, { meaning }]) => (
          <Entry key={verdict} term={<VerdictMark verdict={verdict as Verdict} />}>
            {meaning}
          </Entry>
        ))}
        <Entry term={<Span>≈</Span>}>An estimate, or a figure from a sample</Entry>
        <Entry term={<Span>Cols ▂ ▅ █ ·</Span>}>A cell for each column: agrees, in doubt, differs, pending</Entry>
      </Group>
    </>
  );
  const [first, ...others] = Object.entries(KEY_GROUPS).map(([title, group]) => (
    <Keys
      key={title}
      title={title}
      commands={(Object.keys(group) as Command[]).filter((each) => !commands.includes(each))}
    />
  ));
  return (
    <Screen crumb="help" actions={{ ...scroll.actions, help: back && { label: 'close', run: back } }}>
      <Page title="Help" scroll={scroll}>
        <Columns
          left={
            <>
              {here}
              {first}
            </>
          }
          right={others}
        />
      </Page>
    </Screen>
  );
}
