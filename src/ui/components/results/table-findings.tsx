import type { ReactNode } from 'react';
import { plural } from '../../../model/format.ts';
import type { ColumnResult, TableResult } from '../../../model/result.ts';
import { faultyColumns, keysDiffer } from '../../../model/verdicts.ts';
import { rowsDifferText } from '../../../present/display/column-findings.ts';
import { findingsOf, KEY_FINDINGS, keyCount } from '../../../present/display/key-findings.ts';
import { VerdictMark } from '../marks.tsx';
import { linesOfRemarks, type Remark, Remarks, Section } from '../remarks.tsx';
import { Joined, Line, Span } from '../text.tsx';
import { causeRemarks, segmentRemarks, tableNotes } from './remarks.ts';

/** One thing that is wrong with a table, or to be known about it. */
type Finding = { readonly heading?: ReactNode; readonly remarks: readonly Remark[] };

export function ColumnFindingLine({ column }: { readonly column: ColumnResult }) {
  return (
    <Line>
      <Joined>
        <Span tone="strong">{column.name}</Span>
        <VerdictMark verdict={column.verdict} />
        {column.differing_rows > 0 && rowsDifferText(column)}
      </Joined>
    </Line>
  );
}

function columnFinding(column: ColumnResult, withFix: boolean): Finding {
  const [cause] = column.causes;
  const why = withFix ? causeRemarks(column.causes.slice(0, 1)) : cause ? [{ label: 'Why', text: cause.evidence }] : [];
  return {
    heading: <ColumnFindingLine column={column} />,
    remarks: [...why, ...segmentRemarks(column.segments.slice(0, 2))],
  };
}

function keyFindings({ key }: TableResult): Finding[] {
  if (!key || !keysDiffer(key)) return [];
  return findingsOf(key).map((finding) => ({
    heading: (
      <Line>
        <Span tone="bad">{keyCount(key, finding)}</Span>{' '}
        <Span tone="strong">{`${key[finding] === 1 ? 'key' : 'keys'} ${KEY_FINDINGS[finding].title}`}</Span>
      </Line>
    ),
    remarks: segmentRemarks(key.findings[finding]?.segments.slice(0, 2) ?? []),
  }));
}

export function findingsIn(result: TableResult): Finding[] {
  const columns = faultyColumns(result).map((column, index) => columnFinding(column, index === 0));
  const general = [...causeRemarks(result.causes), ...tableNotes(result)];
  return [...keyFindings(result), ...(general.length > 0 ? [{ remarks: general }] : []), ...columns];
}

/** The first of the findings that fit in `lines`, and the lines that they take. */
export function fittingFindings(findings: readonly Finding[], width: number, lines: number) {
  const shown: Finding[] = [];
  let used = 0;
  for (const finding of findings) {
    const needed = 1 + (finding.heading ? 1 : 0) + linesOfRemarks(finding.remarks, width);
    // The first shows in any case, and the count of the others needs two lines.
    if (shown.length > 0 && used + needed + (finding === findings.at(-1) ? 0 : 2) > lines) break;
    shown.push(finding);
    used += needed;
  }
  const more = findings.length - shown.length;
  return { shown, more, lines: used + (more > 0 ? 2 : 0) };
}

export function Findings({ shown, more }: { readonly shown: readonly Finding[]; readonly more: number }) {
  return (
    <>
      {shown.map(({ heading, remarks }, index) => (
        <Section key={index}>
          {heading}
          <Remarks remarks={remarks} />
        </Section>
      ))}
      {more > 0 && (
        <Section>
          <Line tone="dim">and {plural(more, 'more finding')}</Line>
        </Section>
      )}
    </>
  );
}
