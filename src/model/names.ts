/** Names of tables and columns match without regard to case. Two absent names match too. */
export function sameName(a: string | undefined, b: string | undefined): boolean {
  return a?.toLowerCase() === b?.toLowerCase();
}
