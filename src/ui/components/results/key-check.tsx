import { writeFigure } from '../../../model/figure.ts';
import { formatShare } from '../../../model/format.ts';
import type { KeyResult } from '../../../model/result.ts';
import { SIDES } from '../../../model/sides.ts';
import { findingsOf, KEY_FINDINGS, keyExamples } from '../../../present/display/key-findings.ts';
import { sentenceText } from '../../../present/display/sentence.ts';
import { Dim, Joined, Line, Span } from '../text.tsx';
import { KeyCounts } from './key-counts.tsx';

const MOST_EXAMPLES = 10;

export function Uniqueness({ share, estimated }: { readonly share: number; readonly estimated: boolean }) {
  return <Span tone={share === 1 ? 'good' : 'warn'}>{writeFigure(formatShare(share), estimated)}</Span>;
}

/** How well a key matches rows: its uniqueness on each side, its counts, and the keys that spoil them. */
export function KeyCheck({ counts }: { readonly counts: KeyResult }) {
  return (
    <>
      <Line>
        <Joined>
          {SIDES.map((side) => {
            const distinct = counts.matched + counts[`only_${side}`];
            const rows = distinct + counts[`duplicates_${side}`];
            return (
              <Span key={side}>
                <Uniqueness share={rows === 0 ? 1 : distinct / rows} estimated={counts.estimated && rows > distinct} />
                <Dim> unique in {side}</Dim>
              </Span>
            );
          })}
        </Joined>
      </Line>
      <KeyCounts counts={counts} />
      {findingsOf(counts).map((finding) => {
        const examples = sentenceText(keyExamples(counts.findings[finding]?.examples.slice(0, MOST_EXAMPLES) ?? []));
        return (
          examples && (
            <Line key={finding}>
              <Dim>{KEY_FINDINGS[finding].title}: </Dim>
              {examples}
            </Line>
          )
        );
      })}
    </>
  );
}
