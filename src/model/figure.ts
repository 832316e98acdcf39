// A result holds its statistics as text, and an approximate one starts with ≈. Only this file reads that mark.
const APPROXIMATE = '≈';

export type Figure = { readonly digits: string; readonly approximate: boolean };

/** For sums, medians, distinct counts and gaps. Not for a minimum or a maximum, which may be any text. */
export function readFigure(text: string): Figure {
  const approximate = text.startsWith(APPROXIMATE);
  return { digits: approximate ? text.slice(APPROXIMATE.length) : text, approximate };
}

export function writeFigure(digits: string, approximate: boolean): string {
  return approximate ? APPROXIMATE + digits : digits;
}
