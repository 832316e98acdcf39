export type Fields = Readonly<Record<string, unknown>>;

/** None if the text is not JSON. The parser's error would quote it, and it may hold a secret. */
export function fieldsOf(text: string): Fields {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}
