import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const { packages } = JSON.parse(readFileSync(new URL('../../package-lock.json', import.meta.url), 'utf8'));

// `npm install` leaves out an optional package that it cannot fetch, and `npm ci` then refuses the whole lockfile.
test('the lockfile has every optional package, for every platform', () => {
  const locked = new Set(Object.keys(packages).map((path) => path.split('node_modules/').at(-1)));
  const optional = Object.keys(packages).flatMap((path) => Object.keys(packages[path].optionalDependencies ?? {}));
  expect(optional.filter((name) => !locked.has(name))).toEqual([]);
});

// `npm install` puts them back from the package, and a clone then warns on Node 20, where the parser is tested to run.
test('the lockfile leaves out the engines that the bundled SQL parser declares', () => {
  expect(packages['node_modules/@polyglot-sql/sdk']).toMatchObject({ dev: true });
  expect(packages['node_modules/@polyglot-sql/sdk'].engines).toBeUndefined();
});
