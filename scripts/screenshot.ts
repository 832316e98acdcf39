// Prints the demo's comparison screen as an 80x24 terminal shows it. Build first, then: npx tsx scripts/screenshot.ts
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { TerminalSession } from '../test/support/terminal.ts';

const table = process.argv[2] ?? 'fact_invoice';
const home = mkdtempSync(join(tmpdir(), 'driftscope-screenshot-'));
const terminal = new TerminalSession(['demo', '--dir', 'demo'], { home, columns: 80, rows: 24 });
try {
  await terminal.waitFor('enter compare');
  terminal.press('/', table, 'enter', 'enter');
  await terminal.waitFor(`> ${table}`, /PASS|FAIL/);
  terminal.press('s');
  console.log(await terminal.waitFor('table order'));
} finally {
  await terminal.close();
  rmSync(home, { recursive: true, force: true });
}
