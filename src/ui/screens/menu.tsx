import { usePaneRoom } from '../components/layout/pane.tsx';
import { Above } from '../components/layout/split.tsx';
import { List } from '../components/list.tsx';
import { Screen } from '../components/screen.tsx';
import { Dim, Paragraph } from '../components/text.tsx';
import { useList } from '../hooks/use-list.ts';
import { useLevel } from '../hooks/use-navigation.ts';
import { useWide } from '../hooks/use-room.ts';
import { widest, wrapped } from '../text/width.ts';

export type Choice = { readonly name: string; readonly detail?: string; readonly choose: () => void };

type Props = { readonly crumb: string; readonly text: string; readonly choices: readonly Choice[] };

export function MenuScreen({ crumb, text, choices }: Props) {
  const { back } = useLevel();
  const list = useList(choices, { id: ({ name }) => name });
  // A blank line stands in for the frames.
  const lines = wrapped(text, usePaneRoom().width).length + (useWide() ? 0 : 1);
  const choose = () => {
    back?.();
    list.selected?.choose();
  };
  return (
    <Screen crumb={crumb} actions={{ open: { label: 'choose', run: choose }, ...list.actions }}>
      <Above title={crumb} content={<Paragraph>{text}</Paragraph>} lines={lines}>
        <List
          list={list}
          fields={[
            { title: '', width: widest(choices.map(({ name }) => name)), cell: ({ name }) => name },
            { title: '', width: 20, grow: true, drop: 1, cell: ({ detail }) => <Dim>{detail}</Dim> },
          ]}
        />
      </Above>
    </Screen>
  );
}
