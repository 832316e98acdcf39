import { Problem } from '../model/errors.ts';
import { plural } from '../model/format.ts';
import { type ChangeKind, isChangeOfForm } from '../model/suggestion.ts';
import { inputsOf } from '../operations/destination.ts';
import { editsOf } from '../project/edits.ts';
import { openPaths, openProject } from '../project/open.ts';
import type { Project } from '../project/project.ts';
import { type SuggestEvent, suggest as suggestFor } from '../project/suggest/suggest.ts';
import { renderSuggestions } from '../reports/suggestions.ts';
import { EXIT } from './exit.ts';
import { type FileOptions, overridesOf, type TableOptions, textOptionsOf } from './options.ts';
import { checkOutput, formatOf, writeOutput } from './output.ts';
import type { Handler } from './process.ts';
import { say, showProgress } from './terminal.ts';

type Options = TableOptions & FileOptions & { readonly write?: boolean; readonly accept?: readonly ChangeKind[] };

function open([oldPath, newPath]: readonly string[], options: Options): Promise<Project> {
  const given = {
    config: options.config,
    env: options.env,
    overrides: overridesOf(options),
    text: textOptionsOf(options),
  };
  if (oldPath === undefined) return openProject(given);
  if (newPath !== undefined) return openPaths(oldPath, newPath, given);
  throw new Problem('input', `suggest takes two paths, OLD and NEW, or none. For one table, use --table ${oldPath}.`);
}

function progressLine(): (event: SuggestEvent) => void {
  let [done, total] = [0, 0];
  return (event) => {
    if (event.type === 'query') return void (event.query.leftRunning && say(event.query.leftRunning));
    if (event.type === 'queued') total = event.tables;
    else if (event.type === 'suggested') done++;
    else
      showProgress(
        `${total ? `${done} of ${plural(total, 'table')} done` : 'Pairing tables'}. ${event.table}: ${event.progress.step}`,
      );
  };
}

export const suggest: Handler<Options> = async ({ args, options, signal }) => {
  const { write, accept: accepted = [], table: tables } = options;
  const format = formatOf(options);
  if (format !== 'md' && format !== 'json') throw new Problem('input', 'suggest writes md or json.');
  if (accepted.length > 0 && !write) throw new Problem('input', '--accept says what to save, so it needs --write.');
  const project = await open(args, options);
  try {
    await checkOutput(options, inputsOf(project));
    const found = await suggestFor(project, { tables, signal, onEvent: progressLine() });
    const edits = write ? found.suggestions.filter((each) => isChangeOfForm(each, accepted)).flatMap(editsOf) : [];
    // The suggestions took scans to find, so they are shown even if they cannot be saved.
    const problem = edits.length > 0 ? await project.save(edits).catch((error: Error) => error) : undefined;
    const savedIn = edits.length > 0 && !problem ? project.configPath : undefined;
    await writeOutput(await renderSuggestions({ ...found, accepted, savedIn }, format), options);
    if (problem) throw problem;
    for (const { table, error } of found.failures) say(`driftscope: ${table}: ${error}`);
    return found.failures.length > 0 ? EXIT.unfinished : EXIT.ok;
  } finally {
    await project.close();
  }
};
