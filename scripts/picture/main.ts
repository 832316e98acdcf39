// npm run picture: opens the demo in a real terminal, and writes its screen to docs/explorer.svg.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { TerminalSession } from '../../test/support/terminal.ts';
import { pictureOf } from './svg.ts';

const TABLE = 'fact_invoice';

const home = mkdtempSync(join(tmpdir(), 'driftscope-picture-'));
const terminal = new TerminalSession(['demo', '--dir', 'demo'], { home, columns: 150, rows: 44 });
try {
  await terminal.waitFor('enter compare');
  terminal.press('/', TABLE, 'enter', 'enter');
  await terminal.waitFor(`> ${TABLE}`, 'FAIL', 'Examples');
  const picture = pictureOf(terminal.emulator, `driftscope comparing ${TABLE}`);
  writeFileSync(new URL('../../docs/explorer.svg', import.meta.url), picture);
} finally {
  await terminal.close();
  rmSync(home, { recursive: true, force: true });
}
