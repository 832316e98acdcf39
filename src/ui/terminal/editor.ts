import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Problem } from '../../model/errors.ts';

const ON_WINDOWS = process.platform === 'win32';
const NOT_FOUND = 127;

/** How the editor is told a line. Most take `+LINE FILE`. */
export function editorArguments(editor: string, path: string, line: number): string[] {
  const isOneOf = (names: string) => new RegExp(`(^|[\\\\/"'])(${names})(\\.exe|\\.cmd)?["']?( |$)`, 'i').test(editor);
  if (isOneOf('code|code-insiders|codium|cursor')) return ['--goto', `${path}:${line}`];
  if (isOneOf('subl|zed|hx')) return [`${path}:${line}`];
  if (isOneOf('idea|pycharm|datagrip|mate|kate')) return ['--line', String(line), path];
  return isOneOf('notepad|open') ? [path] : [`+${line}`, path];
}

/** Resolves when the editor has been closed. The variable may hold options too, so a shell reads it, as git's does. */
export async function runEditor(path: string, line: number): Promise<void> {
  const editor = process.env.EDITOR || process.env.VISUAL || (ON_WINDOWS ? 'notepad' : 'vi');
  const args = editorArguments(editor, path, line);
  const child = ON_WINDOWS
    ? spawn([editor, ...args.map((each) => `"${each}"`)].join(' '), { stdio: 'inherit', shell: true })
    : spawn('/bin/sh', ['-c', `${editor} "$@"`, 'sh', ...args], { stdio: 'inherit' });
  const [status, signal] = await once(child, 'exit');
  if (status === NOT_FOUND) throw new Problem('input', `The editor ${editor} was not found. Set $EDITOR.`);
  if (status !== 0) throw new Problem('input', `The editor ${editor} ended with ${signal ?? `status ${status}`}.`);
}
