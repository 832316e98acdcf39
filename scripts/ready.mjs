// Lets `npm start` and `npm test` work from a bare clone.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const root = new URL('..', import.meta.url);
if (!existsSync(new URL('node_modules/esbuild', root))) {
  const { status } = spawnSync('npm ci --include=dev --ignore-scripts', { cwd: root, stdio: 'inherit', shell: true });
  if (status !== 0) process.exit(status ?? 1);
}
await import('./build.mjs');
