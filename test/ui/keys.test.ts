import { expect, test } from 'vitest';
import { KEY_GROUPS, offersOf } from '../../src/ui/keys.ts';
import { keyReader } from '../../src/ui/terminal/keyboard.ts';

test('docs/keys.md lists every key (run vitest with --update to rewrite it)', async () => {
  const sections = Object.entries(KEY_GROUPS).map(([title, group]) => {
    const rows = Object.values(group).map(
      ({ keys, help }) => `| ${keys.map((key) => `\`${key}\``).join(' ')} | ${help} |`,
    );
    return [`## ${title}`, '', '| Key | Does |', '|---|---|', ...rows].join('\n');
  });
  const introduction = [
    'The footer shows the keys that work on the current screen, and `?` lists them all. While you type, `enter` accepts, `esc`',
    'cancels, `ctrl+w` deletes a word and `ctrl+u` the line. [The explorer](explorer.md) is a tour of the screens.',
  ].join('\n');
  await expect(`${['# Keys', introduction, ...sections].join('\n\n')}\n`).toMatchFileSnapshot('../../docs/keys.md');
});

test("a screen's action replaces or withholds the general one, and leaves it alone when undefined", () => {
  const run = () => {};
  const offers = offersOf(
    { back: { label: 'widen', run }, quit: false, help: undefined },
    { back: run, quit: run, help: run },
  );
  expect(offers.map(({ label }) => label)).toEqual(['widen', 'help']);
});

test.each([
  [['jjG\r'], ['j', 'j', 'G', 'enter']],
  [['\x1b\x1b\x13\x1bq'], ['esc', 'esc', 'ctrl+s', 'esc', 'q']],
  [['\x1b\x1b[A\x1bOB\x1b[6~'], ['esc', 'up', 'down', 'pgdn']],
  [
    ['\x1b', '[A', '\x1b', 'j'],
    ['up', 'esc', 'j'],
  ],
  [['数🚚 \x7f'], ['数', '🚚', 'space', 'backspace']],
])('%j is read as %j', (chunks, expected) => {
  const names: string[] = [];
  chunks.forEach(keyReader(({ name }) => names.push(name)));
  expect(names).toEqual(expected);
});
