import { memo, type PropsWithChildren } from 'react';
import type { TableResult, Verdict } from '../../../model/result.ts';
import { faultyColumns } from '../../../model/verdicts.ts';
import { findings, scopeLabels } from '../../../present/display/table-findings.ts';
import { useRoom, useWide } from '../../hooks/use-room.ts';
import { keyOf } from '../../keys.ts';
import type { TableRun } from '../../store/table-run.ts';
import { widthOf, wrapped } from '../../text/width.ts';
import { usePaneRoom } from '../layout/pane.tsx';
import { Above } from '../layout/split.tsx';
import { ProgressBar, StatusMark } from '../marks.tsx';
import { ErrorMessage, Labelled, MARGIN } from '../remarks.tsx';
import { Dim, Joined, Line, Span, Spread } from '../text.tsx';
import { Activity, Elapsed } from './activity.tsx';
import { KeyCounts, KeyLine, RowCounts } from './key-counts.tsx';
import { tableNotes } from './remarks.ts';
import { VerdictMap } from './verdict-map.tsx';

const MOST_NAMED = 12;
const MOST_ERROR_LINES = 6;
const MOST_MAP_LINES = 3;
/** The headline, the rows, the key, its counts and a remark. */
const FIXED_LINES = 5;

function Headline({ run }: { readonly run: TableRun }) {
  const { result, progress } = run;
  const { width } = useRoom();
  const faulty = faultyColumns(result).slice(0, MOST_NAMED);
  const named = faulty.length > 0 && <Span tone="bad">{faulty.map(({ name }) => name).join(', ')}</Span>;
  return (
    <Spread right={<Elapsed run={run} />}>
      {progress ? (
        <>
          <ProgressBar fraction={progress.fraction} width={Math.min(12, width >> 2)} />{' '}
          <Joined>
            <Activity progress={progress} />
            {progress.columns.length > 0 && `${result.columns.length}/${progress.columns.length} columns`}
            {scopeLabels(result).map((label) => (
              <Span key={label} tone="warn">
                {label}
              </Span>
            ))}
            {named}
          </Joined>
        </>
      ) : (
        <>
          <StatusMark status={result.status} />
          {'  '}
          <Joined>
            {findings(result)}
            {named}
          </Joined>
        </>
      )}
    </Spread>
  );
}

/** The first thing to be said about the table as a whole, and the key that shows the rest. */
function FirstRemark({ result }: { readonly result: TableResult }) {
  const { width } = useRoom();
  const causes = result.causes.map(({ evidence }) => ({ label: 'Why', text: evidence }));
  const [first, ...others] = [...causes, ...tableNotes(result)];
  if (!first) return null;
  const whole = others.length === 0 && causes.length === 0 && widthOf(first.text) <= width - MARGIN;
  const more = (
    <>
      <Span tone="accent">{keyOf('unmatched')}</Span>
      <Dim> more</Dim>
    </>
  );
  return (
    <Labelled label={first.label}>
      {whole ? <Line>{first.text}</Line> : <Spread right={more}>{first.text}</Spread>}
    </Labelled>
  );
}

type Props = {
  readonly run: TableRun;
  readonly verdicts: readonly (Verdict | undefined)[];
  readonly keyOrigin: string;
};

const errorOf = ({ result, progress }: TableRun) => (progress ? undefined : result.error);

const Summary = memo(function Summary({ run, verdicts, keyOrigin, mapLines }: Props & { readonly mapLines: number }) {
  const { rows, key } = run.result;
  const error = errorOf(run);
  const unknown = <Line tone="dim">-</Line>;
  return (
    <>
      <Headline run={run} />
      {error && <ErrorMessage lines={MOST_ERROR_LINES}>{error}</ErrorMessage>}
      <Labelled label="Rows">{rows ? <RowCounts rows={rows} /> : unknown}</Labelled>
      <Labelled label="Key">
        {key ? <KeyLine columns={key.columns} origin={keyOrigin} guessed={key.source === 'guessed'} /> : unknown}
      </Labelled>
      <Labelled>{key && <KeyCounts counts={key} />}</Labelled>
      <Labelled label="Cols">
        {verdicts.length > 0 ? <VerdictMap verdicts={verdicts} lines={mapLines} /> : unknown}
      </Labelled>
      <FirstRemark result={run.result} />
    </>
  );
});

/** A table's counts, above its children. It is as tall before the results as after, so that they stay put. */
export function TableSummary({ children, ...props }: PropsWithChildren<Props>) {
  const { run, verdicts } = props;
  const { width } = usePaneRoom();
  const mapLines = useWide() ? Math.min(MOST_MAP_LINES, Math.ceil(verdicts.length / (width - MARGIN)) || 1) : 1;
  const error = errorOf(run);
  const errorLines = error ? wrapped(error, width - 2, MOST_ERROR_LINES).length : 0;
  return (
    <Above
      title={run.result.name}
      content={<Summary {...props} mapLines={mapLines} />}
      lines={FIXED_LINES + mapLines + errorLines}
    >
      {children}
    </Above>
  );
}
