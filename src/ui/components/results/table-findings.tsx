import type { ReactNode } from 'react';
import { damageAmong, keyDamage, rowsAtStake } from '../../../model/damage.ts';
import { plural } from '../../../model/format.ts';
import type { ColumnResult, TableResult } from '../../../model/result.ts';
import { faultyColumns, keysDiffer } from '../../../model/verdicts.ts';
import { rowsDifferText } from '../../../present/display/column-findings.ts';
import { columnLead } from '../../../present/display/headline.ts';
import { findingsOf, KEY_FINDINGS, keyCount } from '../../../present/display/key-findings.ts';
import { keyText } from '../../text/values.ts';
import { VerdictMark } from '../marks.tsx';
import { linesOfRemarks, type Remark, Remarks, Section } from '../remarks.tsx';
import { Joined, Line, Span } from '../text.tsx';
import { accountRemarks, causeRemarks, segmentRemarks, tableNotes } from './remarks.ts';

const MOST_SEGMENTS = 2;
const MOST_KEYS = 5;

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

/** The worst column has its whole cause. */
function columnFinding(column: ColumnResult, whole: boolean): Finding {
  const lead = columnLead(column);
  const remarks = whole
    ? accountRemarks(column, { causes: 2, segments: MOST_SEGMENTS })
    : [{ text: lead }].filter(({ text }) => text);
  return { heading: <ColumnFindingLine column={column} />, remarks };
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
    remarks: segmentRemarks(key.findings[finding]?.segments.slice(0, MOST_SEGMENTS) ?? []),
  }));
}

/** The largest damage first. `brief` is for a screen that has the worst column's cause elsewhere. */
export function findingsIn(result: TableResult, brief = false): Finding[] {
  const faulty = faultyColumns(result);
  const columns = faulty.map((column, index) => columnFinding(column, index === 0 && !brief));
  const [first, ...others] = keyFindings(result);
  const causes = causeRemarks(result.causes);
  const general = first ? [{ ...first, remarks: [...first.remarks, ...causes] }, ...others] : [{ remarks: causes }];
  const keysLead = !faulty[0] || keyDamage(result) > damageAmong(faulty, rowsAtStake(result))(faulty[0]);
  return [...(keysLead ? [...general, ...columns] : [...columns, ...general]), { remarks: tableNotes(result) }].filter(
    ({ heading, remarks }: Finding) => heading || remarks.length > 0,
  );
}

const linesOf = ({ heading, remarks }: Finding, width: number) =>
  1 + (heading ? 1 : 0) + linesOfRemarks(remarks, width);

/** The findings that fit in `lines`, and the lines that they take. The first shows in any case, with what fits of it. */
export function fittingFindings(findings: readonly Finding[], width: number, lines: number) {
  const shown: Finding[] = [];
  let used = 0;
  for (const [index, whole] of findings.entries()) {
    // The count of the others needs a line.
    const room = lines - used - (index < findings.length - 1 ? 1 : 0);
    let finding = whole;
    while (index === 0 && finding.remarks.length > 0 && linesOf(finding, width) > room) {
      finding = { ...finding, remarks: finding.remarks.slice(0, -1) };
    }
    if (index > 0 && linesOf(finding, width) > room) break;
    shown.push(finding);
    used += linesOf(finding, width);
  }
  const more = findings.length - shown.length;
  return { shown, more, lines: used + (more > 0 ? 1 : 0) };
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
      {more > 0 && <Line tone="dim">and {plural(more, 'more finding')}</Line>}
    </>
  );
}

/** Some of the keys that do not match. */
export function ExampleKeys({ result: { key } }: { readonly result: TableResult }) {
  return findingsOf(key).map((finding) => {
    const examples = key?.findings[finding]?.examples.slice(0, MOST_KEYS) ?? [];
    return (
      examples.length > 0 && (
        <Section key={finding} title="Examples" note={`of keys ${KEY_FINDINGS[finding].title}`}>
          {examples.map((example, index) => (
            <Line key={index}>{keyText(example)}</Line>
          ))}
        </Section>
      )
    );
  });
}
