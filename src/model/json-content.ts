// JSON by what it holds. Numbers stay text, so that none loses digits.

export type JsonNumber = { readonly number: string };
export type Json = null | boolean | string | JsonNumber | Json[] | Map<string, Json>;

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?|-?\d[-+.\deE]*/g;

/** `undefined` for text that is not JSON, or that repeats a key: readers disagree on what that holds. */
export function parseJson(text: string): Json | undefined {
  let keysLeft = 0;
  // `JSON.parse` is given strings only, each with a first letter that says what it was.
  const tag = (token: string, colon?: string) => {
    if (colon) keysLeft++;
    return token.startsWith('"') ? `"s${token.slice(1)}` : `"n${token}"`;
  };
  const untagged = (value: unknown): Json => {
    if (typeof value === 'string') return value.startsWith('s') ? value.slice(1) : { number: value.slice(1) };
    if (value === null || typeof value === 'boolean') return value;
    if (Array.isArray(value)) return value.map(untagged);
    const entries = Object.entries(value as object);
    keysLeft -= entries.length;
    return new Map(entries.map(([key, item]) => [key.slice(1), untagged(item)]));
  };
  try {
    JSON.parse(text);
    const json = untagged(JSON.parse(text.replace(STRING_OR_NUMBER, tag)));
    return keysLeft === 0 ? json : undefined;
  } catch {
    return undefined;
  }
}

function plainNumber(written: string): string {
  const [mantissa = '', exponent = '0'] = written.toLowerCase().split('e');
  const [whole = '', fraction = ''] = mantissa.split('.');
  const digits = (whole + fraction).replace(/^-?0*/, '');
  let end = digits.length;
  while (digits[end - 1] === '0') end--;
  if (end === 0) return '0';
  const shift = BigInt(exponent) + BigInt(digits.length - end - fraction.length);
  return `${whole.startsWith('-') ? '-' : ''}${digits.slice(0, end)}e${shift}`;
}

/** One spelling for each content, itself JSON. */
export function jsonSpelling(json: Json, unordered = false): string {
  if (Array.isArray(json)) {
    const items = json.map((item) => jsonSpelling(item, unordered));
    return `[${unordered ? items.sort() : items}]`;
  }
  if (json instanceof Map) {
    return `{${[...json].map(([key, item]) => `${JSON.stringify(key)}:${jsonSpelling(item, unordered)}`).sort()}}`;
  }
  return json !== null && typeof json === 'object' ? plainNumber(json.number) : JSON.stringify(json);
}

/** The text in that spelling; `undefined` if it is not JSON. */
export function jsonContent(text: string, unordered = false): string | undefined {
  const json = parseJson(text);
  try {
    return json === undefined ? undefined : jsonSpelling(json, unordered);
  } catch {
    // Nested deeper than the stack.
    return undefined;
  }
}

/** False when either is not JSON. */
export function sameJson(a: string, b: string, options: { unordered?: boolean } = {}): boolean {
  const content = jsonContent(a, options.unordered);
  return content !== undefined && content === jsonContent(b, options.unordered);
}
