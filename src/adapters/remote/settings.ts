import { isAbsolute, join } from 'node:path';
import { Problem } from '../../model/errors.ts';
import type { DbtTarget } from '../adapter.ts';
import { FLAG_ONLY, type Setting, type Settings } from '../settings.ts';
import type { PemFile } from './pem.ts';

export const caFile = {
  kind: 'path',
  description: 'A PEM file with a certificate authority to trust. Relative to this file.',
  init: FLAG_ONLY,
} satisfies Setting;

export const dbtSecrets = {
  dbt_target: { description: 'A dbt target, as PROFILE.TARGET, whose secrets are read from profiles.yml.' },
  dbt_profiles: {
    kind: 'path',
    description: 'That profiles.yml, relative to this file. By default, the one that dbt would find from this folder.',
  },
} satisfies Settings;

export const TRUST_CA_FILE = 'Set `ca_file` to the PEM file of your certificate authority.';

export const caFileOf = ({ ca_file }: { readonly ca_file?: string }): PemFile | undefined =>
  ca_file ? { path: ca_file, namedBy: '`ca_file`' } : undefined;

export function portNumber(given: string | number, engine: string): number {
  if (/^\s*\d+\s*$/.test(String(given)) && Number(given) >= 1 && Number(given) <= 65_535) return Number(given);
  throw new Problem('input', `The ${engine} \`port\` must be a number from 1 to 65535, and ${given} is not.`);
}

export const maxConcurrentQueries = {
  description: 'The most queries in flight at once.',
  value: (is) => is.positiveInteger,
} satisfies Setting;

/** A path in profiles.yml is relative to the project, where dbt runs. */
export function inProject({ projectFolder }: DbtTarget, path: string): string {
  return isAbsolute(path) || /^[~$]/.test(path) ? path : join(projectFolder, path);
}
