import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { type HistoryScope, runsFolder } from './format.ts';
import { readHistory } from './runs.ts';

const DAY_MS = 86_400_000;
/** An unfinished run may be one that is still going. */
const UNFINISHED_DAYS = 7;
/** An unreadable one may belong to a newer release. */
const UNREADABLE_DAYS = 90;

/** Removes all but the environment's newest `keep` runs. A run that cannot be removed is left for next time. */
export async function pruneHistory(scope: HistoryScope, keep: number): Promise<void> {
  const { runs, resumed, unreadable } = await readHistory(scope);
  const names = await readdir(runsFolder(scope)).catch(() => []);
  const neverStarted = names.filter((name) => name.startsWith('.starting-'));
  const remove = async (path: string, idleDays: number) => {
    if (idleDays > 0 && Date.now() - (await stat(path)).mtimeMs < idleDays * DAY_MS) return;
    await rm(path, { recursive: true, force: true });
  };
  await Promise.allSettled([
    ...[...runs.slice(keep), ...resumed].map(({ path, finished }) => remove(path, finished ? 0 : UNFINISHED_DAYS)),
    ...neverStarted.map((name) => remove(join(runsFolder(scope), name), UNFINISHED_DAYS)),
    ...unreadable.map((path) => remove(path, UNREADABLE_DAYS)),
  ]);
}
