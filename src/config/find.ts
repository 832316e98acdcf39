import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

export const CONFIG_NAME = 'driftscope.yml';

/** The nearest driftscope.yml upward from `folder`. */
export function findConfig(folder = process.cwd()): string | undefined {
  const path = resolve(folder, CONFIG_NAME);
  if (existsSync(path)) return path;
  const parent = join(dirname(path), '..');
  return parent === dirname(path) ? undefined : findConfig(parent);
}
