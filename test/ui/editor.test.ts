import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { editorArguments } from '../../src/ui/terminal/editor.ts';
import { scratch } from '../support/cli.ts';
import { expectFits, expectRestored, explorer, openTable, shop } from './support.ts';

test.each([
  ['vim', ['+7', 'a.yml']],
  ['/usr/bin/emacsclient -t', ['+7', 'a.yml']],
  ['code --wait', ['--goto', 'a.yml:7']],
  ['"C:\\Program Files\\Sublime Text\\subl.exe" -w', ['a.yml:7']],
  ['/opt/code/bin/nano', ['+7', 'a.yml']],
  ['notepad', ['a.yml']],
])('%s is told the line as %j', (editor, expected) => {
  expect(editorArguments(editor, 'a.yml', 7)).toEqual(expected);
});

describe.skipIf(process.platform === 'win32')('E', () => {
  test("lends the terminal to $EDITOR at the table's line, and compares again with what was written", async () => {
    const script =
      '#!/bin/sh\necho "editing $1 $2"; read -r column\nsed "s/date_col: day/&, ignore: [$column]/" "$3" > "$3.new"; mv "$3.new" "$3"\n';
    const editor = join(scratch({ editor: script }), 'editor');
    chmodSync(editor, 0o755);
    const cwd = await shop();
    const terminal = explorer([], { cwd, env: { EDITOR: `${editor} --wait` }, columns: 160, rows: 48 });
    await openTable(terminal, 'orders', 'FAIL');
    terminal.press('E');
    await terminal.waitFor('editing --wait +11');
    expect(terminal.emulator.buffer.active.type).toBe('normal');
    terminal.press('price', 'enter');
    await terminal.waitFor('✓ PASS', '> orders', 'q quit');
    expect(readFileSync(join(cwd, 'driftscope.yml'), 'utf8')).toContain('ignore: [price]');
    terminal.press('q');
    expect(await terminal.exited).toBe(0);
    expectRestored(terminal);
    expectFits(terminal);
  });

  test('Ctrl+C ends the editor, and not the explorer', async () => {
    // One process that speaks and waits: a shell can lose a signal that comes between two commands.
    const EDITOR = `'${process.execPath}' -e 'console.log("waiting"); setTimeout(() => {}, 60000)'`;
    const terminal = explorer([], { cwd: await shop(), env: { EDITOR } });
    await terminal.waitFor('E edit config');
    terminal.press('E');
    await terminal.waitFor('waiting');
    terminal.press('ctrl+c');
    await terminal.waitFor('ended with', 'enter compare');
    terminal.signal('SIGINT');
    expect(await terminal.exited).toBe(130);
  });

  test('says so when the editor is missing, or there is no config', async () => {
    const terminal = explorer([], { cwd: await shop(), env: { EDITOR: 'no-such-editor' } });
    await terminal.waitFor('E edit config');
    terminal.press('E');
    await terminal.waitFor('The editor no-such-editor was not found', 'enter compare');

    const bare = explorer(['a.csv', 'b.csv'], { cwd: scratch({ 'a.csv': 'id\n1\n', 'b.csv': 'id\n1\n' }) });
    await bare.waitFor('PASS');
    bare.press('E');
    await bare.waitFor('There is no driftscope.yml to edit yet');
  });
});
