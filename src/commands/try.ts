import { Problem } from '../model/errors.ts';
import { nameOn } from '../model/spec.ts';
import { checkDates } from '../operations/dates.ts';
import { inputsOf } from '../operations/destination.ts';
import { wordNote } from '../present/words/notes.ts';
import { presenceIn } from '../project/dbt-tables.ts';
import { openProject } from '../project/open.ts';
import { specToTry } from '../project/try.ts';
import { type ReportOptions, reportOn } from './compare.ts';
import { overridesOf } from './options.ts';
import { checkOutput } from './output.ts';
import type { Handler } from './process.ts';
import { say } from './terminal.ts';

export const tryModel: Handler<ReportOptions> = async ({ args: [model = ''], options, signal }) => {
  const project = await openProject({ config: options.config, env: options.env, overrides: overridesOf(options) });
  try {
    await checkOutput(options, inputsOf(project));
    const spec = await specToTry(project, model);
    const tables = [{ ...project.table(spec.name), spec }];
    checkDates(tables);
    for (const file of spec.tried?.editedFiles ?? []) say(wordNote({ kind: 'not_compiled', file }));
    // If it cannot be looked up, the comparison says why.
    const present = await presenceIn(project, signal)(spec).catch(() => undefined);
    if (present?.old === false) {
      const lack = `The old side, ${project.drivers.old.label}, has no table ${nameOn(spec, 'old')} to compare ${model} with.`;
      throw new Problem('input', `${lack} If it is called something else there, set names in the config.`);
    }
    return await reportOn(project, tables, options, signal, {
      withCoverage: false,
      shown: ({ sides, ...report }) => ({
        ...report,
        sides: { ...sides, new: `compiled SQL of ${spec.tried?.model}, run on ${sides.new}` },
      }),
    });
  } finally {
    await project.close();
  }
};
