// The life of the process: signals, errors and the exit status, for every command.
import { setMaxListeners } from 'node:events';
import { closeSync } from 'node:fs';
import { isatty } from 'node:tty';
import { type Command, CommanderError } from 'commander';
import { messageOf } from '../model/errors.ts';
import { EXIT, type ExitCode } from './exit.ts';
import { say } from './terminal.ts';

export type Invocation<Options> = {
  readonly args: readonly string[];
  readonly options: Options;
  /** Aborted by SIGINT, SIGTERM and SIGHUP. The process waits for the command to stop its queries and return. */
  readonly signal: AbortSignal;
};

/** Returns the exit status, or throws a `Problem` for status 2. */
export type Handler<Options> = (invocation: Invocation<Options>) => Promise<ExitCode>;

/** npm and exit hooks in libraries send a signal on again, which is not the user insisting. */
const ECHO_MS = 1000;
const CANCEL_LIMIT_MS = 30_000;

const stop = new AbortController();
let status: ExitCode = EXIT.ok;

/** A commander action whose module is loaded only when the command is used. */
export function lazily<Options>(load: () => Promise<Handler<Options>>): (this: Command) => Promise<void> {
  return async function () {
    const handler = await load();
    stop.signal.throwIfAborted();
    status = await handler({ args: this.args, options: this.optsWithGlobals() as Options, signal: stop.signal });
  };
}

function stopWith(reason: Error, code: ExitCode): void {
  if (stop.signal.aborted) return;
  process.exitCode = code;
  stop.abort(reason);
  setTimeout(abandonQueries, CANCEL_LIMIT_MS);
}

function abandonQueries(): void {
  say('Stopped without waiting for queries to be cancelled. Some may still be running on the warehouse.');
  process.exit();
}

/** At exit Node restores the modes of the terminal that it started on, and aborts if that has hung up. */
function closeDeadTerminalsAtExit(): void {
  const terminals = [0, 1, 2].filter((descriptor) => isatty(descriptor));
  process.on('exit', () => {
    for (const descriptor of terminals) if (!isatty(descriptor)) closeSync(descriptor);
  });
}

function listen(): void {
  closeDeadTerminalsAtExit();
  // Every table and query in flight listens to it.
  setMaxListeners(0, stop.signal);
  let firstSignal: number | undefined;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(name, () => {
      firstSignal ??= Date.now();
      if (name === 'SIGINT' && Date.now() - firstSignal > ECHO_MS) abandonQueries();
      stopWith(new Error('Interrupted.'), EXIT.interrupted);
    });
  }
  // Node ignores this one, so that the write fails with an error, but the atomic writer's exit hook would make it fatal.
  process.on('SIGXFSZ', () => {});
  // Node's own status for a crash is 1, which would read as "data differs".
  process.on('uncaughtException', (error) => stopWith(new Error(messageOf(error), { cause: error }), EXIT.unfinished));
  // A reader that went away changes no verdict; `writeOutput` reports the failures that matter.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
}

function report(error: unknown): void {
  say(`driftscope: ${messageOf(error)}`);
  if (process.env.DRIFTSCOPE_DEBUG) console.error(error);
}

export async function runProcess(program: Command): Promise<never> {
  listen();
  try {
    await program.parseAsync();
  } catch (error) {
    const wasHelp = error instanceof CommanderError && error.exitCode === 0;
    status = wasHelp ? EXIT.ok : EXIT.unfinished;
    if (!(error instanceof CommanderError) && !stop.signal.aborted) report(error);
  }
  if (stop.signal.aborted) report(stop.signal.reason);
  else process.exitCode = status;
  // Vendor clients leave sockets and timers behind, so the event loop is not waited for.
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
  process.exit();
}
