import type { Answer, CornerResult, CornersReport } from '../../model/corners.ts';
import { clip, formatCount, plural, showValue } from '../../model/format.ts';
import type { Hazard } from '../../model/trace.ts';
import { code, prose, strong } from '../../present/display/sentence.ts';
import { placeText } from '../../present/display/trace-findings.ts';
import { type Block, fold, grid, type Line, list, paragraph, section } from '../document.ts';
import type { Outline } from './report.ts';

const LONGEST_ERROR = 160;

function answerLine(label: string, answer: Answer): Line {
  const outcome =
    'error' in answer ? [' fails: ', clip(answer.error, LONGEST_ERROR)] : [' → ', code(showValue(answer.value))];
  return [strong(label), ': ', code(answer.sql), ...outcome];
}

function cornerSection(corner: CornerResult): Block[] {
  const noRewrite = 'error' in corner.old ? 'none, since the old engine gives no value.' : 'none that matches.';
  const lines = [
    answerLine('Old', corner.old),
    answerLine('New', corner.new),
    corner.rewrite ? answerLine('Rewrite', corner.rewrite) : [strong('Rewrite'), `: ${noRewrite}`],
    prose(corner.advice),
  ];
  return section([code(corner.id), `: ${corner.title}`], list(lines));
}

export function cornersOutline(report: CornersReport): Outline {
  const { corners, sides, engines } = report;
  const those = (wanted: CornerResult['verdict']) => corners.filter(({ verdict }) => verdict === wanted);
  const [differing, unknown, same] = [those('differs'), those('unknown'), those('same')];
  const sameRows = same.map(({ id, title, old }) => [
    code(id),
    title,
    'error' in old ? 'fails' : code(showValue(old.value)),
  ]);
  const failed = unknown.length > 0 ? `, ${formatCount(unknown.length)} failed on both engines` : '';
  return {
    title: [`${formatCount(differing.length)} of ${plural(corners.length, 'corner')} differ${failed}`],
    blocks: [
      paragraph('Old ', code(sides.old), ` (${engines.old}) against new `, code(sides.new), ` (${engines.new}).`),
      ...[...differing, ...unknown].flatMap(cornerSection),
      ...fold(`${plural(same.length, 'corner')} with one answer`, grid(['Corner', 'What', 'Answer'], sameRows)),
    ],
  };
}

const placeOf = (hazard: Hazard) => code(placeText(hazard));

export function hazardLine(hazard: Hazard): Line {
  const label = hazard.likely ? [strong('Likely'), ': '] : [];
  return [...label, placeOf(hazard), ' ', code(hazard.code), ` (${hazard.id}). `, ...prose(hazard.advice)];
}

export function hazardsOutline(hazards: readonly Hazard[]): Outline {
  const files = new Set(hazards.map(({ file }) => file));
  const advice = new Map(hazards.map((hazard) => [`${hazard.id} ${hazard.advice}`, hazard]));
  const rows = hazards.map((hazard) => [placeOf(hazard), hazard.id, code(hazard.code)]);
  return {
    title: [
      files.size > 0 ? `${plural(hazards.length, 'hazard')} in ${plural(files.size, 'file')}` : 'No hazards found',
    ],
    blocks: [
      ...grid(['Where', 'Hazard', 'SQL'], rows),
      ...section(
        ['What to do'],
        list([...advice.values()].map(({ id, advice }) => [code(id), ': ', ...prose(advice)])),
      ),
    ],
  };
}
