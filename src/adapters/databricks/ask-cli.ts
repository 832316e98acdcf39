// Asks a vendor's CLI for a sign-in that it keeps.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { Problem } from '../../model/errors.ts';
import { clip } from '../../model/format.ts';
import { type Fields, fieldsOf } from '../remote/json.ts';
import { codeOf } from '../remote/network.ts';
import type { Token } from './tokens.ts';

const ANSWER_WITHIN_MS = 60_000;

type CliCall = {
  /** "The Azure CLI". */
  readonly name: string;
  readonly command: readonly [string, ...string[]];
  readonly env?: NodeJS.ProcessEnv;
  /** What to do if it is not installed, and if it is not signed in. */
  readonly install: string;
  readonly signIn: string;
};

async function outputOf({ name, command: [program, ...args], env, install, signIn }: CliCall): Promise<string> {
  // Cut off from the terminal, where it could ask a question that nobody sees.
  const child = spawn(program, args, {
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
    signal: AbortSignal.timeout(ANSWER_WITHIN_MS),
  });
  const failure = (reason: string) =>
    new Problem('connection', `${name} could not sign in (${clip(reason, 500)}). ${signIn}`);
  const ended = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]);
  const [[status], stdout, stderr] = await ended.catch((error: unknown) => {
    if (codeOf(error) !== 'ENOENT') throw failure(codeOf(error) === 'ABORT_ERR' ? 'no answer' : codeOf(error));
    throw new Problem('connection', `${name} is not on the PATH. ${install}`);
  });
  if (status === 0) return stdout;
  throw failure(stderr.replace(/\s+/g, ' ').trim() || `exit status ${status}`);
}

/** `read` gets the JSON that it printed. That holds a secret, so it is never quoted. */
export async function askCli(call: CliCall, read: (fields: Fields) => Token | undefined): Promise<Token> {
  const token = read(fieldsOf(await outputOf(call)));
  if (token) return token;
  throw new Problem('connection', `${call.name} gave no token. ${call.signIn}`);
}
