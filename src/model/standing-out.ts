// When a slice is a finding. The engine picks segments by it, and `present` picks what to name and lead with.

/** Fewer differing rows than this make no pattern, however small their slice. */
export const LEAST_FOR_A_SEGMENT = 3;
/** In natural logarithms: chance gives a segment about once in 20,000 columns. */
const SURPRISE = 10;
/** A slice that is nearly the whole table locates nothing, though a first day does. */
const LEAST_LIFT = 1.15;
/** How many times as often rows must differ in the slice as outside it. */
const LEAST_CONTRAST = 2;

export type Concentration = {
  /** The differing rows in the slice. */
  readonly rows: number;
  /** Its part of all differing rows, and of the table. */
  readonly share: number;
  readonly size: number;
  /** It runs from some day to the table's last. */
  readonly onset?: boolean;
};

/** Whether a slice is worth telling of, supposing that it is no accident. */
export function matters({ rows, share, size, onset = false }: Concentration): boolean {
  if (Math.round(rows) < LEAST_FOR_A_SEGMENT) return false;
  if (onset && share === 1) return true;
  return share >= LEAST_LIFT * size && share * (1 - size) >= LEAST_CONTRAST * size * (1 - share);
}

/** The log-likelihood ratio of a two-by-two table: a large slice earns nothing by being large. */
export function surprise(inside: number, differing: number, baseInside: number, baseline: number): number {
  if (!(inside / differing > baseInside / baseline)) return 0;
  const entropy = (part: number, whole: number) =>
    (part && part * Math.log(part / whole)) + (whole - part && (whole - part) * Math.log(1 - part / whole));
  return (
    entropy(inside, differing) + entropy(baseInside, baseline) - entropy(inside + baseInside, differing + baseline)
  );
}

/** The more slices were `tried`, the more surprising the best of them is by luck. */
export const beyondChance = (score: number, tried: number) => score > SURPRISE + Math.log(tried);
