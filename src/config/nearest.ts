import { closest, distance } from 'fastest-levenshtein';

/** ` Did you mean "x"?` for the nearest known name, or nothing when none is near. */
export function didYouMean(name: string, known: readonly string[]): string {
  const nearest = nearestName(name, known);
  const near = nearest !== undefined && distance(name.toLowerCase(), nearest.toLowerCase()) <= 2 + name.length / 5;
  return near ? ` Did you mean "${nearest}"?` : '';
}

export function nearestName(name: string, known: readonly string[]): string | undefined {
  const typed = name.toLowerCase().slice(0, 200);
  const lowered = known.map((each) => each.toLowerCase());
  // `key` is nearer in meaning to `composite_key` than to `tier`.
  const containing = lowered.filter((each) => each.split('_').includes(typed));
  return known[lowered.indexOf(closest(typed, containing.length > 0 ? containing : lowered))];
}
