import { basename } from 'node:path';
import { Problem } from '../../model/errors.ts';
import { keyOf } from '../keys.ts';
import type { ProjectSession } from '../store/project-session.ts';
import { runEditor } from '../terminal/editor.ts';
import { useExplorer } from './use-explorer.ts';

/** `changed` says that the config is not what it was. */
type Rerun = (changed: boolean) => void;

type ConfigKeys = {
  /** Reads the config again, and reruns. A config that is wrong is named, and the last good one stays in use. */
  readonly rerun: () => void;
  /** Opens the config at the table's line, and reruns if it was changed. */
  readonly edit: () => void;
};

export function useConfig(session: ProjectSession, table: string | undefined, rerun: Rerun): ConfigKeys;
export function useConfig(session: ProjectSession | undefined, table: string, rerun: Rerun): ConfigKeys | undefined;
export function useConfig(
  session: ProjectSession | undefined,
  table: string | undefined,
  rerun: Rerun,
): ConfigKeys | undefined {
  const explorer = useExplorer();
  if (!session) return undefined;
  const { configPath } = session.project;
  const reread = async () => {
    const changed = await session.reread();
    if (changed) explorer.say(`Read ${basename(configPath)} again.`);
    return changed;
  };
  return {
    rerun: () => explorer.work.start(async () => rerun(await reread())),
    edit: () =>
      explorer.work.start(async () => {
        const line = await session.project.lineOf(table ?? '');
        if (line === undefined) {
          const how = `Pin a key (${keyOf('key')}) and save it, or run driftscope init.`;
          throw new Problem('input', `There is no ${basename(configPath)} to edit yet. ${how}`);
        }
        await explorer.terminal.lend(() => runEditor(configPath, line));
        if (await reread()) rerun(true);
      }),
  };
}
