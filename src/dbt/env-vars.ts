// The one piece of Jinja that is worked out in dbt's settings: `env_var`.
const ENV_VAR =
  /\{\{-?\s*env_var\(\s*(["'])([A-Za-z_]\w*)\1\s*(?:,\s*(?:default\s*=\s*)?(?:"([^"}]*)"|'([^'}]*)'|(\d+))\s*)?\)(?:\s*\|\s*(?:as_text|as_number|as_bool|as_native|int|string|trim))*\s*-?\}\}/g;

/** With `${…}` for each. */
export function withVariables(text: string): string {
  return text.replace(ENV_VAR, (_, _quote, name: string, double?: string, single?: string, number?: string) => {
    const fallback = name.startsWith('DBT_ENV_SECRET_') ? undefined : (double ?? single ?? number);
    return fallback === undefined ? `\${${name}}` : `\${${name}:-${fallback}}`;
  });
}

/** With the value of each, for what is needed now and not copied. */
export function valueNow(value: unknown): string | undefined {
  if (typeof value !== 'string') return undefined;
  return value.replace(
    ENV_VAR,
    (_, _quote, name: string, double?: string, single?: string, number?: string) =>
      process.env[name] ?? double ?? single ?? number ?? '',
  );
}
