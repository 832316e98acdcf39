import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A temporary folder that only this user can read. It is removed at exit if not before. */
export class Scratch {
  readonly path = mkdtempSync(join(tmpdir(), 'driftscope-'));

  constructor() {
    process.on('exit', this.remove);
  }

  readonly remove = (): void => {
    process.off('exit', this.remove);
    rmSync(this.path, { recursive: true, force: true, maxRetries: 3 });
  };
}
