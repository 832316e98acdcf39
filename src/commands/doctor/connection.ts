import type { QueryContext } from '../../engine/driver.ts';
import { messageOf } from '../../model/errors.ts';
import { plural } from '../../model/format.ts';
import { onBoth, SIDES, type Side } from '../../model/sides.ts';
import type { Project } from '../../project/project.ts';
import { pingSql } from '../../queries/statements/access.ts';
import { say } from '../terminal.ts';
import type { Finding } from './finding.ts';

/** Tells the user, once for each reason, why a side is slow to answer. */
export function patientContext(side: Side, signal: AbortSignal): QueryContext {
  const told = new Set<string>();
  const onWaiting = (reason: string | undefined) => {
    if (reason === undefined || told.has(reason)) return;
    told.add(reason);
    say(`Waiting for the ${side} side: ${reason}.`);
  };
  return { signal, onWaiting };
}

/** Signs in, lists the tables and runs a statement, each of which takes its own permission. */
async function checkConnection(side: Side, { drivers, signInNotes }: Project, signal: AbortSignal): Promise<Finding> {
  const driver = drivers[side];
  const context = patientContext(side, signal);
  const subject = `${side} (${driver.label})`;
  try {
    const tables = await driver.listTables(context);
    await driver.query(pingSql(driver.dialect), context);
    if (tables.length > 0) return { level: 'ok', subject, text: `connected, ${plural(tables.length, 'table')}` };
    return { level: 'warn', subject, text: 'Connected, but no table is listed. Check the name and the permissions.' };
  } catch (error) {
    signal.throwIfAborted();
    return { level: 'FAIL', subject, text: [messageOf(error), signInNotes[side]].filter(Boolean).join('\n') };
  }
}

export async function checkConnections(project: Project, signal: AbortSignal) {
  const outcomes = await onBoth((side) => checkConnection(side, project, signal));
  const findings = [outcomes.old, outcomes.new];
  if (project.isOnePlace) {
    const text = 'Both are the same place, so a table is compared with itself unless its names differ.';
    findings.push({ level: 'warn', subject: 'old and new', text });
  }
  return { findings, failed: SIDES.filter((side) => outcomes[side].level === 'FAIL') };
}
