import { chmod, copyFile, readFile, rm } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { tsImport } from 'tsx/esm/api';

const root = fileURLToPath(new URL('..', import.meta.url));
const { version } = JSON.parse(await readFile(`${root}package.json`, 'utf8'));
const { ADAPTERS } = await tsImport('../src/adapters/registry.ts', import.meta.url);

// Ink imports its debugger only under DEV=true, but the bundler must still resolve it.
const withoutDevtools = {
  name: 'without-devtools',
  setup(bundler) {
    bundler.onResolve({ filter: /^react-devtools-core$/ }, ({ path }) => ({ path, namespace: 'empty' }));
    bundler.onLoad({ filter: /./, namespace: 'empty' }, () => ({ contents: 'export default {}' }));
  },
};

await rm(`${root}dist`, { recursive: true, force: true });
await build({
  absWorkingDir: root,
  entryPoints: ['src/cli.ts', 'src/index.ts'],
  outdir: 'dist',
  bundle: true,
  splitting: true,
  minify: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  external: ADAPTERS.flatMap(({ externalPackages }) => externalPackages),
  define: { 'process.env.NODE_ENV': '"production"', DRIFTSCOPE_VERSION: JSON.stringify(version) },
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  },
  plugins: [withoutDevtools],
  logLevel: 'warning',
});
// The SQL parser declares Node 22 and runs on 20, so it is bundled rather than left for npm to install and warn about.
const parser = new URL(import.meta.resolve('@polyglot-sql/sdk/polyglot_sql.wasm'));
await copyFile(parser, `${root}dist/sql-parser.wasm`);
await copyFile(new URL('../LICENSE', parser), `${root}dist/sql-parser.LICENSE`);
await chmod(`${root}dist/cli.js`, 0o755);
