import { waiverSchema } from '../../config/schema.ts';
import { lowestCeiling, todayUtc } from '../../engine/gate/waivers.ts';
import { Problem } from '../../model/errors.ts';
import type { TableResult } from '../../model/result.ts';
import type { Explorer } from '../state/explorer.ts';
import type { Session } from '../state/session.ts';
import { SaveScreen } from './save.ts';

const SUGGESTED_DAYS = 30;
const DAY_MS = 86_400_000;

const dayOf = (milliseconds: number) => new Date(milliseconds).toISOString().slice(0, 10);

function check(setting: 'reason' | 'ceiling' | 'expires', answer: string): void {
  const [issue] = waiverSchema.shape[setting].safeParse(answer.trim()).error?.issues ?? [];
  if (issue) throw new Problem('input', `It ${issue.message}.`);
}

function checkExpiry(answer: string): void {
  check('expires', answer);
  if (answer.trim() < todayUtc()) throw new Problem('input', 'That day has passed.');
}

/** Asks for a waiver on a column, or on the key counts, and shows the change to the config. */
export function askWaiver(explorer: Explorer, session: Session, result: TableResult, column?: string): void {
  explorer.ask({
    questions: [
      { label: `Reason to waive ${column ?? 'the key counts'}`, check: (answer) => check('reason', answer) },
      {
        label: 'Most rows that may differ (120 or 0.5%)',
        suggestion: lowestCeiling(result, column),
        check: (answer) => check('ceiling', answer),
      },
      { label: 'Last day it applies', suggestion: dayOf(Date.now() + SUGGESTED_DAYS * DAY_MS), check: checkExpiry },
    ],
    verb: 'review',
    onDone(answers) {
      const [reason = '', ceiling = '', expires = ''] = answers.map((answer) => answer.trim());
      session.edit({ kind: 'waive', table: result.name, waiver: { column, reason, ceiling, expires } });
      explorer.push(new SaveScreen(explorer, session));
    },
  });
}
