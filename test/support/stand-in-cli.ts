import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { scratch } from './cli.ts';

/** Makes a shell script the only program on the PATH, and gives the way to read how it was called. */
export function installCli(name: string, script: string) {
  const folder = scratch({ calls: '' });
  writeFileSync(join(folder, name), `#!/bin/sh\ncd '${folder}'\necho "$*" >> calls\n${script}\n`, { mode: 0o755 });
  vi.stubEnv('PATH', folder);
  return () => readFileSync(join(folder, 'calls'), 'utf8').trim().split('\n');
}

export const printing = (answer: object) => `echo '${JSON.stringify(answer)}'`;
