import { waiverSchema } from '../../../config/schema.ts';
import { lowestCeiling, suggestedMaxGap, todayUtc } from '../../../engine/gate/waivers.ts';
import { isNumber, isTime } from '../../../model/column-type.ts';
import { Problem } from '../../../model/errors.ts';
import type { TableResult } from '../../../model/result.ts';
import { SIDES } from '../../../model/sides.ts';
import type { Project, Waiver } from '../../../project/project.ts';
import type { Question, Questions } from '../../store/prompt.ts';

const SUGGESTED_DAYS = 30;
const DAY_MS = 86_400_000;
/** The answer that leaves a waiver without a max_gap. It is never suggested. */
const ANY_GAP = 'any';

const dayOf = (milliseconds: number) => new Date(milliseconds).toISOString().slice(0, 10);

function check(setting: 'reason' | 'ceiling' | 'expires', answer: string): void {
  const [issue] = waiverSchema.shape[setting].safeParse(answer.trim()).error?.issues ?? [];
  if (issue) throw new Problem('input', `It ${issue.message}.`);
}

function checkExpiry(answer: string): void {
  check('expires', answer);
  if (answer.trim() < todayUtc()) throw new Problem('input', 'That day has passed.');
}

function maxGapOf(answer: string): number | undefined {
  if (answer.trim().toLowerCase() === ANY_GAP) return undefined;
  const gap = answer.trim() === '' ? Number.NaN : Number(answer);
  if (gap >= 0 && Number.isFinite(gap)) return gap;
  throw new Problem('input', `It must be a number, or "${ANY_GAP}".`);
}

/** Only for a column of numbers or times that both sides have. */
function gapQuestion(project: Project, result: TableResult, name?: string): Question[] {
  const column = result.columns.find((each) => each.name === name);
  if (!column || column.verdict === 'missing') return [];
  const types = SIDES.map((side) => project.drivers[side].dialect.parseType(column.types[side] ?? ''));
  if (!types.some((type) => isNumber(type) || isTime(type))) return [];
  const unit = types.some(isTime) ? 'seconds' : 'amount';
  const suggestion = result.masked ? undefined : suggestedMaxGap(column, result.sample)?.toString();
  const label =
    suggestion || result.masked
      ? `Most that a row may be off (${unit})`
      : `Some gaps have no size, as to NULL. Type "${ANY_GAP}" to allow all`;
  return [{ label, suggestion, check: maxGapOf }];
}

/** Asks for a waiver on a column, or on the key counts. */
export function waiverQuestions(
  project: Project,
  result: TableResult,
  column: string | undefined,
  onWaiver: (waiver: Waiver) => void,
): Questions {
  return {
    questions: [
      { label: `Reason to waive ${column ?? 'the key counts'}`, check: (answer) => check('reason', answer) },
      {
        label: 'Most rows that may differ (a count or a %)',
        suggestion: lowestCeiling(result, column),
        check: (answer) => check('ceiling', answer),
      },
      ...gapQuestion(project, result, column),
      { label: 'Last day it applies', suggestion: dayOf(Date.now() + SUGGESTED_DAYS * DAY_MS), check: checkExpiry },
      { label: 'Who answers for it (optional)' },
    ],
    verb: 'review',
    onDone(answers) {
      const [reason = '', ceiling = '', ...rest] = answers.map((answer) => answer.trim());
      const [owner, expires = '', gap = ANY_GAP] = rest.reverse();
      onWaiver({ column, reason, owner: owner || undefined, ceiling, max_gap: maxGapOf(gap), expires });
    },
  };
}
