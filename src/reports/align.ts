/** One long cell overflows its own line and does not widen all the others. */
const WIDEST_COLUMN = 64;

export type Measure = (text: string) => number;

/** The width library is slow to load, and most reports hold nothing that needs it. */
export async function measureFor(report: object): Promise<Measure> {
  if (!/[^ -~≈→…−×]/.test(JSON.stringify(report))) return (text) => text.length;
  const { default: stringWidth } = await import('string-width');
  // Measuring is slow too, and text this long overflows its column whatever its width.
  return (text) => (text.length > 4 * WIDEST_COLUMN ? text.length : stringWidth(text));
}

/** Pads cells so that they line up in a terminal. */
export function alignCells(rows: readonly string[][], flushRight: readonly boolean[], measure: Measure): string[][] {
  const widths = flushRight.map((_, index) =>
    rows.reduce((widest, row) => Math.min(WIDEST_COLUMN, Math.max(widest, measure(row[index] ?? ''))), 3),
  );
  return rows.map((row) =>
    row.map((cell, index) => {
      const padding = ' '.repeat(Math.max(0, (widths[index] ?? 0) - measure(cell)));
      return flushRight[index] ? padding + cell : cell + padding;
    }),
  );
}
