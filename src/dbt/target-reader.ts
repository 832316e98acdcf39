import type { DbtTarget, PairedWith } from '../adapters/adapter.ts';
import { Problem } from '../model/errors.ts';
import { valueNow, withVariables } from './env-vars.ts';
import { type Settings, settingsOf } from './profile-file.ts';

/** Nothing if it takes other Jinja. A password that only opens a brace is no Jinja, and dbt takes it as written. */
function secretNow(value: unknown): string | undefined {
  return typeof value !== 'string' || /\{\{.*\}\}|\{%.*%\}/s.test(withVariables(value)) ? undefined : valueNow(value);
}

const plain = (value: unknown) =>
  String(value ?? '')
    .trim()
    .toLowerCase()
    .replace(/^https:\/\/|\/$/g, '');

/** A host is the same with or without its scheme, and a port as text or as a number. */
export const isSameSetting = (a: unknown, b: unknown): boolean => plain(a) === plain(b);

/** Reads one target's settings, and gathers notes on what is not carried over. */
export class TargetReader implements DbtTarget {
  readonly projectFolder: string;
  readonly notes: string[] = [];
  /** The variables that can stand in for the secrets that stay in profiles.yml. */
  readonly kept = new Set<string>();
  protected readonly settings: Settings;
  readonly #place: string;

  constructor(settings: Settings, place: string, projectFolder: string) {
    this.projectFolder = projectFolder;
    this.settings = settings;
    this.#place = place;
  }

  refuse(reason: string): Problem {
    return new Problem('input', `${this.#place}: ${reason}`);
  }

  has(name: string): boolean {
    return Boolean(this.settings[name]);
  }

  isEmptyNow(name: string): boolean {
    return !valueNow(this.settings[name]);
  }

  text(...names: string[]): string | undefined {
    const name = names.find((each) => this.has(each));
    if (name === undefined) return undefined;
    const value = this.settings[name];
    if (typeof value !== 'string') throw this.refuse(`${name} must be text. Put "{{ … }}" in quotes.`);
    const text = withVariables(value);
    if (/\{[{%#]/.test(text)) throw this.refuse(`${name} uses Jinja other than env_var, which only dbt can work out.`);
    return text;
  }

  textIn(map: string, name: string): string | undefined {
    return new TargetReader(settingsOf(this.settings[map]), this.#place, this.projectFolder).text(name);
  }

  required(name: string): string {
    const text = this.text(name);
    if (text === undefined) throw this.refuse(`${name} is missing.`);
    return text;
  }

  secret(name: string, variable: string): string | undefined {
    const value = this.settings[name];
    if (typeof value !== 'string' || !value.includes('env_var')) return this.keptSecret(name, variable);
    const [, own, fallback] = /^\$\{(\w+)(?::-([^}]*))?\}$/.exec(withVariables(value.trim())) ?? [];
    if (!own) return this.keptSecret(name, variable);
    // The default is a secret too, and stays where it is.
    if (fallback) this.kept.add(variable);
    return `\${${own}}`;
  }

  keptSecret(name: string, variable: string): string | undefined {
    if (secretNow(this.settings[name]) === undefined)
      this.noteIfSet(name, `Only dbt can work it out: set ${variable}.`);
    else if (this.has(name) && !this.kept.has(variable)) {
      this.kept.add(variable);
      this.noteIfSet(name, `It is read from there, unless ${variable} is set.`);
    }
    return undefined;
  }

  noteIfSet(name: string, advice: string): void {
    if (this.has(name)) this.notes.push(`The ${name} in profiles.yml was not copied. ${advice}`);
  }
}

/** Gives the values themselves, as dbt would connect with them now. They must not be written anywhere. */
export class LiveTargetReader extends TargetReader {
  override text(...names: string[]): string | undefined {
    return names.map((name) => valueNow(this.settings[name])).find(Boolean);
  }

  override textIn(map: string, name: string): string | undefined {
    return valueNow(settingsOf(this.settings[map])[name]) || undefined;
  }

  override required(name: string): string {
    return this.text(name) ?? '';
  }

  override secret(name: string, variable: string, pairedWith: PairedWith = {}): string | undefined {
    const isAnothers = Object.entries(pairedWith).some(
      ([setting, value]) => value && !isSameSetting(value, this.text(setting)),
    );
    return process.env[variable] && !isAnothers ? undefined : secretNow(this.settings[name]);
  }

  override keptSecret(name: string, variable: string): string | undefined {
    return this.secret(name, variable);
  }
}
