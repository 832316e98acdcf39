import type { KeyFinding, KeyResult } from '../../../model/result.ts';
import { findingsOf, KEY_FINDINGS, keyCount } from '../../../present/display/key-findings.ts';
import type { Fields } from '../../components/fields.ts';
import { Page } from '../../components/layout/page.tsx';
import { ListAndPage } from '../../components/layout/split.tsx';
import { List } from '../../components/list.tsx';
import { type Remark, Remarks } from '../../components/remarks.tsx';
import { causeRemarks, segmentRemarks, tableNotes } from '../../components/results/remarks.ts';
import { Screen } from '../../components/screen.tsx';
import { Dim, Span } from '../../components/text.tsx';
import { useDrill } from '../../hooks/use-drill.ts';
import { useList } from '../../hooks/use-list.ts';
import { useChild } from '../../hooks/use-navigation.ts';
import { useScroll } from '../../hooks/use-scroll.ts';
import { keyText } from '../../text/values.ts';
import { rowsAction } from './rows.tsx';
import { whereAction } from './where.tsx';

const fieldsFor = (key: KeyResult): Fields<KeyFinding> => [
  { title: '', width: 11, align: 'right', cell: (finding) => <Span tone="bad">{keyCount(key, finding)}</Span> },
  { title: '', width: 17, cell: (finding) => KEY_FINDINGS[finding].title },
  { title: '', width: 10, drop: 1, cell: (finding) => <Dim>{KEY_FINDINGS[finding].noun}</Dim> },
];

/** The missing, phantom and duplicated keys, and what is known of the table as a whole. */
export function UnmatchedScreen() {
  const child = useChild();
  const { run, waive } = useDrill();
  const { result } = run;
  const { key } = result;
  const list = useList(findingsOf(key), { id: (finding) => finding });
  const keys = list.selected;
  const scroll = useScroll(keys);

  const { examples = [], segments = [] } = (keys && key?.findings[keys]) ?? {};
  const remarks: Remark[] = [
    ...causeRemarks(result.causes),
    ...segmentRemarks(segments),
    ...tableNotes(result),
    ...(examples.length > 0 ? [{ label: 'Keys', text: key?.columns.join(', ') ?? '', tone: 'dim' as const }] : []),
    ...examples.map((example) => ({ text: keyText(example), lines: 1 })),
  ];
  return (
    <Screen
      crumb={keys ? 'unmatched keys' : 'notes'}
      child={child}
      actions={{
        open: keys && rowsAction(child, run, { keys }),
        where: keys && whereAction(child, run, { keys }),
        waive: keys && waive && (() => waive()),
        ...(list.items.length > 1 ? list.actions : scroll.actions),
        ...scroll.pagingActions,
      }}
    >
      <ListAndPage
        list={key && keys && <List title="Keys" list={list} fields={fieldsFor(key)} />}
        listLines={list.items.length + 1}
      >
        <Page title={keys ? `Keys ${KEY_FINDINGS[keys].title}` : 'Notes'} scroll={scroll} active={!keys}>
          <Remarks remarks={remarks} />
        </Page>
      </ListAndPage>
    </Screen>
  );
}
