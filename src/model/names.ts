/** Names of tables and columns match without regard to case. Two absent names match too. */
export function sameName(a: string | undefined, b: string | undefined): boolean {
  return a?.toLowerCase() === b?.toLowerCase();
}

export const isPattern = (name: string): boolean => name.includes('*');

/** `*` stands for any text. */
export function fitsPattern(pattern: string, name: string): boolean {
  const [first = '', ...rest] = pattern.toLowerCase().split('*');
  const last = rest.pop();
  const text = name.toLowerCase();
  if (last === undefined) return text === first;
  let at = first.length;
  for (const part of rest) {
    const found = text.indexOf(part, at);
    if (found === -1) return false;
    at = found + part.length;
  }
  return text.startsWith(first) && text.endsWith(last) && at <= text.length - last.length;
}

/** Those of `names` that a setting means. One that spells out a name, like `count(*)`, means only that. */
export function namesMeant(setting: string, names: readonly string[]): string[] {
  const spelled = names.filter((name) => sameName(name, setting));
  return spelled.length > 0 || !isPattern(setting) ? spelled : names.filter((name) => fitsPattern(setting, name));
}

/** In a side's name for a table, this stands for the name that the config uses. */
export const NAME_PLACEHOLDER = '{name}';

export const nameFrom = (template: string, name: string): string => template.split(NAME_PLACEHOLDER).join(name);

/** The reverse of `nameFrom`, if the template fits. */
export function nameWithin(template: string, stored: string): string | undefined {
  const [before = '', after = ''] = template.split(NAME_PLACEHOLDER);
  const name = stored.slice(before.length, stored.length - after.length);
  return name && sameName(nameFrom(template, name), stored) ? name : undefined;
}
