import { chmod, readFile, rm } from 'node:fs/promises';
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

// Two things that each cost Ink's first frame about as much as starting Node.
const quickerInk = {
  name: 'quicker-ink',
  setup(bundler) {
    // Yoga would load Node's whole HTTP client to fetch its inlined WebAssembly. Without fetch, it decodes it itself.
    bundler.onLoad({ filter: /yoga-wasm-base64-esm\.js$/ }, async ({ path }) => ({
      contents: `const fetch = undefined;${await readFile(path, 'utf8')}`,
    }));
    bundler.onResolve({ filter: /^string-width$/ }, ({ path, importer }) =>
      /node_modules.(ink|widest-line)[\\/]/.test(importer) ? { path, namespace: 'cells' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'cells' }, () => ({
      contents: "export { cells as default } from './src/ui/text/cells.ts';",
      resolveDir: root,
    }));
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
  plugins: [withoutDevtools, quickerInk],
  logLevel: 'warning',
});
await chmod(`${root}dist/cli.js`, 0o755);
