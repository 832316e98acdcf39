// Each old value has become one new value.
import { type Both, both, SIDES, type Side } from '../../../model/sides.ts';
import type { Raw } from '../../../model/values.ts';
import { wordsOf } from '../../keys/guess/names.ts';
import { type ColumnContext, type Pair, type Pattern, tally } from './pattern.ts';

const MOSTLY = 0.9;
/** Rows that repeat a value and keep to its mapping. Without some, any two columns map one to one. */
const LEAST_REPEATS = 20;

/** Fewer plain numbers than this are codes, whatever their name. */
const MOST_CODES = 20;
const LONGEST_LABEL = 200;

/** Hex, a UUID, a digest in base 64, or a 64-bit hash. */
const DIGEST = /^([\da-f]{16,}|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|[\w+/-]{22,}={1,2}|-?\d{15,})$/i;
const INTEGER = /^-?\d+$/;

/** Tests a pair against the mapping that most rows follow, and counts the rows that bear it out. */
function mappingOf(pairs: readonly Pair[]) {
  const present = pairs.filter((pair) => pair.old !== null && pair.new !== null);
  const partners = new Map<Raw, Raw>();
  const taken = new Set<Raw>();
  let repeats = 0;
  for (const [text, rows] of tally(present.map((pair) => JSON.stringify([pair.old, pair.new])))) {
    const [old, next] = JSON.parse(text) as [string, string];
    if (partners.has(old) || taken.has(next)) continue;
    partners.set(old, next);
    taken.add(next);
    repeats += rows - 1;
  }
  const explains = (pair: Both<Raw>) => partners.has(pair.old) && partners.get(pair.old) === pair.new;
  const strays = present.filter((pair) => !explains(pair)).length;
  const overlap = [...taken].filter((value) => partners.has(value)).length / taken.size;
  return { explains, repeats, overlap, present, values: taken.size, holds: strays <= repeats / 2 };
}

/** A key that was worked out again differs in every row. Digests that are still there were moved to other rows. */
function keyPattern(
  { present, overlap, values }: ReturnType<typeof mappingOf>,
  { name, differing, sameEnds }: ColumnContext,
) {
  const mostly = (form: RegExp) =>
    both((side) => present.filter((pair) => form.test(pair[side] ?? '')).length >= MOSTLY * present.length);
  const [digests, integers] = [mostly(DIGEST), mostly(INTEGER)];
  const word = wordsOf(name).findLast(Boolean) ?? '';
  if (differing < MOSTLY || !SIDES.every((side) => digests[side] || integers[side])) return undefined;
  const reused = sameEnds || overlap > 1 - MOSTLY;
  if (!digests.old && !digests.new) {
    if (word !== 'sk' || values < MOST_CODES) return undefined;
    return reused ? 'renumbered_key' : 'rehashed_key';
  }
  // Long numbers and UUIDs under the name of an id may well come from the source.
  const hashed = (side: Side) => present.some((pair) => /^[\da-f]{32,}$/i.test(pair[side] ?? ''));
  const isSurrogate = /^(sk|hk|pk|fk|key|hash|hashkey|hashdiff)$/.test(word) || (word === 'id' && SIDES.every(hashed));
  return isSurrogate && !reused ? 'rehashed_key' : undefined;
}

export const relabelPatterns: readonly Pattern[] = [
  {
    kind: 'relabelled',
    appliesTo: ['text', 'number'],
    leastRows: 3,
    lastResort: true,
    fits(pairs, column) {
      const mapping = mappingOf(
        pairs.filter((pair) => SIDES.every((side) => (pair[side] ?? '').length <= LONGEST_LABEL)),
      );
      const { explains, repeats, holds } = mapping;
      // Where values hardly repeat, a few wrong rows can outnumber those that bear the mapping out.
      const plausible = holds || mapping.present.filter(explains).length >= MOSTLY * mapping.present.length;
      const pattern = plausible && keyPattern(mapping, column);
      if (pattern) return [{ explains, match: { pattern } }];
      const isCode = column.rule.kind === 'text' && column.differing >= MOSTLY && holds && repeats >= LEAST_REPEATS;
      return isCode ? [{ explains, match: { pattern: 'remapped_code' } }] : [];
    },
  },
];
