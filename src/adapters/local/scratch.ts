import { createHash } from 'node:crypto';
import { lstatSync, mkdtempSync, readdirSync, readlinkSync, rmSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';

const remove = (path: string) => rmSync(path, { recursive: true, force: true, maxRetries: 3 });

/** Machines and containers may share a temporary folder, and a process id means something only in its own. */
function prefixHere(): string {
  let namespace = '';
  try {
    namespace = readlinkSync('/proc/self/ns/pid');
  } catch {
    // Only Linux has them.
  }
  return `driftscope-${createHash('sha256').update(`${hostname()} ${namespace}`).digest('hex').slice(0, 8)}-`;
}

function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

/** Removes what this user's killed runs left behind. It never stops the run at hand. */
function removeAbandoned(prefix: string): void {
  const pattern = new RegExp(`^${prefix}(\\d+)-\\w{6}$`);
  try {
    for (const name of readdirSync(tmpdir())) {
      const pid = pattern.exec(name)?.[1];
      if (!pid || !hasEnded(Number(pid))) continue;
      const path = join(tmpdir(), name);
      const stats = lstatSync(path, { throwIfNoEntry: false });
      if (stats?.isDirectory() && stats.uid === (process.getuid?.() ?? stats.uid)) remove(path);
    }
  } catch {
    // The next run tries again.
  }
}

/** A temporary folder that only this user can read. It is removed at exit if not before, or else by a later run. */
export class Scratch {
  readonly path: string;

  constructor() {
    const prefix = prefixHere();
    removeAbandoned(prefix);
    this.path = mkdtempSync(join(tmpdir(), `${prefix}${process.pid}-`));
    process.on('exit', this.remove);
  }

  readonly remove = (): void => {
    process.off('exit', this.remove);
    remove(this.path);
  };
}
