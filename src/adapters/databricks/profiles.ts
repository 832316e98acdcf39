// Reads ~/.databrickscfg.
import { readFile } from 'node:fs/promises';
import { parse } from 'ini';
import { messageOf, Problem } from '../../model/errors.ts';
import { codeOf } from '../remote/network.ts';
import type { Key } from './sign-in-ways.ts';
import { profilesPath, variable } from './variables.ts';

type Setting = Key | 'host' | 'warehouse_id' | 'default_profile' | 'auth_type';

export type Profile = { readonly name: string } & { readonly [Name in Setting]?: string };

/** The CLI's own section, which is no profile. */
const SETTINGS = '__settings__';

/** `ini` nests a section whose name has dots, as one named after a host or a user does. */
function sectionsOf(parent: object, prefix = ''): Profile[] {
  return Object.entries(parent).flatMap(([name, section]: [string, unknown]) => {
    if (typeof section !== 'object' || section === null) return [];
    const given = Object.entries(section).filter(([, value]) => value && typeof value !== 'object');
    const texts = given.map(([key, value]) => [key, String(value)]);
    const own = texts.length > 0 ? [{ ...Object.fromEntries(texts), name: prefix + name }] : [];
    return [...own, ...sectionsOf(section, `${prefix}${name}.`)];
  });
}

export class Profiles {
  readonly all: readonly Profile[];
  readonly #defaultName: string;

  constructor(sections: readonly Profile[]) {
    this.all = sections.filter(({ name }) => name !== SETTINGS);
    this.#defaultName = sections.find(({ name }) => name === SETTINGS)?.default_profile ?? 'DEFAULT';
  }

  named(name: string): Profile {
    const profile = this.all.find((each) => each.name === name);
    if (profile) return profile;
    const names = this.all.map((each) => each.name).join(', ');
    const advice = names ? `It has: ${names}.` : '`databricks auth login` makes one.';
    throw new Problem('input', `There is no profile "${name}" in ${profilesPath()}. ${advice}`);
  }

  /** The one that the Databricks CLI would take. */
  usual(): Profile | undefined {
    const name = variable('CONFIG_PROFILE');
    return name ? this.named(name) : this.all.find((each) => each.name === this.#defaultName);
  }
}

/** There are none if the file is not in its usual place. */
export async function readProfiles(): Promise<Profiles> {
  const text = await readFile(profilesPath(), 'utf8').catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT' && !variable('CONFIG_FILE')) return '';
    throw new Problem('input', `Cannot read the Databricks profiles in ${profilesPath()}: ${messageOf(error)}`);
  });
  return new Profiles(sectionsOf(parse(text.trimStart())));
}
