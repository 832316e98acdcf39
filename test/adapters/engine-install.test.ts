import { afterEach, expect, test, vi } from 'vitest';
import { tempDir } from '../support/duck.ts';
import { startEngines } from '../warehouses/harness/engines.ts';
import { install } from '../warehouses/harness/install.ts';

afterEach(() => vi.unstubAllEnvs());

test('the local warehouses fail, with advice, when a program is missing', async () => {
  vi.stubEnv('PATH', tempDir());
  vi.stubEnv('XDG_CACHE_HOME', tempDir());
  await expect(startEngines()).rejects.toThrow(/need java on the PATH. Install Java 17/);
  await expect(install('trino')).rejects.toThrow(/need micromamba on the PATH/);
});
