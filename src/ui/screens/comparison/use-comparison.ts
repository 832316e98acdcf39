import { useEffect, useState } from 'react';
import type { TableSpec } from '../../../model/spec.ts';
import { keySource } from '../../../present/display/key-findings.ts';
import { useExplorer } from '../../hooks/use-explorer.ts';
import { useLive } from '../../hooks/use-live.ts';
import type { Attempt, ProjectSession } from '../../store/project-session.ts';
import type { TableRun } from '../../store/table-run.ts';

const isSlice = ({ comparison }: TableRun) => Boolean(comparison?.spec.slices?.length);

/** What a rerun would compare: the table as the config has it by then, or the same slice or SQL. */
function specOf(session: ProjectSession, run: TableRun): TableSpec {
  const used = run.comparison?.spec;
  if (used && (isSlice(run) || used.tried)) return used;
  const { spec } = session.table(run.result.name);
  return used?.exact ? { ...spec, exact: true } : spec;
}

function keyOriginOf(session: ProjectSession | undefined, run: TableRun): string {
  const { key, name } = run.result;
  if (isSlice(run)) return 'as in the whole table';
  if (key?.source === 'pinned' && session) {
    const used = (run.comparison?.spec ?? specOf(session, run)).key;
    if (JSON.stringify(session.table(name).spec.key) !== JSON.stringify(used)) return 'no longer pinned';
    if (session.isUnsaved(name)) return 'pinned, not saved';
  }
  return key ? keySource(key) : '';
}

/** Runs a comparison for as long as its screen is open. Without a session, it can only be looked at. */
export function useComparison(session: ProjectSession | undefined, open: () => Attempt) {
  const { work } = useExplorer();
  const [attempt, setAttempt] = useState(open);
  useEffect(() => attempt.job && work.start(attempt.job), [work, attempt]);
  useLive(session?.store);
  const run = useLive(attempt.run);
  return {
    run,
    sliced: isSlice(run),
    keyOrigin: keyOriginOf(session, run),
    /** Compares again, and cancels what was under way. */
    compare(change?: Partial<TableSpec>) {
      if (session) setAttempt(session.newAttempt({ ...specOf(session, run), ...change }));
    },
  };
}
