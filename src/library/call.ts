// The life of one library call: its signal, its events and its connections.
import { setMaxListeners } from 'node:events';
import type { TableConfig } from '../config/schema.ts';
import { parseSize } from '../config/size.ts';
import type { CompareEvent } from '../operations/compare.ts';
import { windowOf } from '../operations/dates.ts';
import type { GateEvent } from '../project/gate.ts';
import type { OpenOptions } from '../project/open.ts';
import type { Project } from '../project/project.ts';
import type { CallOptions, DriftscopeEvent } from './types.ts';

type Call = { readonly signal: AbortSignal; readonly onEvent: (event: CompareEvent | GateEvent) => void };

/** As the JSON report has it: with no `undefined` fields, and sharing nothing with the engine. */
function asReported<Result>(result: Result): Result {
  return JSON.parse(JSON.stringify(result));
}

function publicEvents(event: CompareEvent | GateEvent): DriftscopeEvent[] {
  switch (event.type) {
    case 'started':
      return [{ type: 'started', table: event.table }];
    case 'progress':
      return [{ type: 'progress', table: event.table, step: event.progress.step, fraction: event.progress.fraction }];
    case 'query': {
      const { table, number, side, sql, state, leftRunning } = event.query;
      const query = { type: 'query', table, number, side, sql, state } as const;
      return leftRunning ? [query, { type: 'notice', message: leftRunning }] : [query];
    }
    case 'finished':
      return [{ type: 'finished', table: event.table, result: asReported(event.result) }];
    case 'queued':
    case 'watched':
      return [];
    default:
      return [event];
  }
}

/** Opens a project with the call's settings laid over it, works on it, and closes it however the work ends. */
export async function withProject<Result>(
  { config, env, since, until, memory_limit, signal: given, onEvent: listener, ...settings }: CallOptions & TableConfig,
  open: (options: OpenOptions) => Promise<Project>,
  work: (project: Project, call: Call) => Promise<Result>,
): Promise<Result> {
  given?.throwIfAborted();
  const memoryLimit = memory_limit === undefined ? undefined : parseSize(memory_limit);
  const project = await open({ config, env, overrides: { ...windowOf({ since, until }), memoryLimit, settings } });

  const stop = new AbortController();
  const { signal } = stop;
  const forward = () => stop.abort(given?.reason);
  // Every table and query in flight listens to it.
  setMaxListeners(0, signal);
  function onEvent(event: CompareEvent | GateEvent): void {
    try {
      if (listener) for (const each of publicEvents(event)) listener(each);
    } catch (error) {
      stop.abort(error);
    }
  }

  try {
    given?.throwIfAborted();
    given?.addEventListener('abort', forward);
    return asReported(await work(project, { signal, onEvent }).finally(() => signal.throwIfAborted()));
  } finally {
    given?.removeEventListener('abort', forward);
    await project.close();
  }
}
