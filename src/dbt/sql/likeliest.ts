// Of the suspects in a diverging step, the one that is most likely at fault.
import { distance } from 'fastest-levenshtein';
import type { Cause } from '../../model/result.ts';
import { type Both, otherSide, type Side } from '../../model/sides.ts';
import { cornersFitting } from '../../queries/corners/catalogue.ts';
import type { Corner } from '../../queries/corners/corner.ts';
import { type Suspect, spelled } from './suspects.ts';

/** A side is absent where it has nothing in that role. */
export type Accusation = Partial<Both<Suspect>> & { readonly corner?: Corner };

/** A port changes many expressions and few of them wrongly, so a corner that fits the differences counts most. */
const WEIGHTS = { fittingCorner: 16, changed: 8, dropped: 7, anyCorner: 4, otherTable: 1, direct: 6, own: 2 };

const lastWord = ({ meaning }: Suspect) => meaning.split(' ').at(-1);
const isColumn = ({ item }: Suspect) => item.clause === 'select';
const lacks = (all: readonly Suspect[], suspect: Suspect) => !all.some(({ meaning }) => meaning === suspect.meaning);

/** What the old SQL has in the same role: the same text, else a column of the same name, else the likest in that clause. */
function oldVersionOf(suspect: Suspect, { old, new: next }: Both<readonly Suspect[]>): Suspect | undefined {
  const same = old.find(({ text }) => text === suspect.text) ?? old.find(({ meaning }) => meaning === suspect.meaning);
  if (same) return same;
  const changed = old
    .filter((each) => lacks(next, each) && each.item.clause === suspect.item.clause)
    .sort((a, b) => distance(a.meaning, suspect.meaning) - distance(b.meaning, suspect.meaning));
  return changed.find((each) => isColumn(each) && lastWord(each) === lastWord(suspect)) ?? changed[0];
}

function weighed(suspect: Suspect, old: Suspect | undefined, causes: readonly Cause[]) {
  const isChanged = old?.meaning !== suspect.meaning;
  // The old SQL's corner counts only if the values name it: the port may have dealt with it.
  const named = old?.corners.filter(({ id }) => causes.some(({ corner }) => corner === id)) ?? [];
  const [fitting] = causes.flatMap((cause) => cornersFitting(cause, [...suspect.corners, ...named]));
  // The same text with another answer can only be a corner. In a changed one, an operator proves too little.
  const possible = suspect.corners.find(
    ({ spots }) => !isChanged || (causes.length === 0 && spots.some((spot) => 'calls' in spot)),
  );
  const signs = [
    fitting && WEIGHTS.fittingCorner,
    isChanged && !suspect.copy && WEIGHTS.changed,
    possible && WEIGHTS.anyCorner,
    old?.text !== suspect.text && WEIGHTS.otherTable,
  ];
  return {
    old,
    new: suspect,
    corner: fitting ?? possible,
    weight: signs.reduce<number>((sum, sign) => sum + (sign || 0), 0),
  };
}

/** The likeliest, then the others that bear directly on what differs and were changed. */
export function likeliest(suspects: Both<readonly Suspect[]>, causes: readonly Cause[]): Accusation[] {
  const own = suspects.new.find(({ copy }) => !copy);
  const present = suspects.new.map((suspect) => weighed(suspect, oldVersionOf(suspect, suspects), causes));
  const lacksColumn = !suspects.new.some(({ direct }) => direct);
  const dropped = suspects.old
    .filter((old) => (!old.copy || (old.direct && lacksColumn)) && lacks(suspects.new, old))
    .map((old) => ({ old, new: present.find((each) => each.old === old)?.new, weight: WEIGHTS.dropped }));
  const score = ({ old, new: next, weight }: Accusation & { weight: number }) =>
    weight + ((next ?? old)?.direct ? WEIGHTS.direct : 0) + (next && next === own && isColumn(next) ? WEIGHTS.own : 0);
  const ranked = [...present, ...dropped].filter(({ weight }) => weight > 0).sort((a, b) => score(b) - score(a));
  const best: Accusation = ranked[0] ?? present.find((each) => each.new === own) ?? present[0] ?? {};
  return [
    best,
    ...present.filter((each) => each.new !== best.new && each.new.direct && each.weight >= WEIGHTS.changed),
  ];
}

/** Of a side's expression, counted from 1: the line with the corner, else the first that differs from the other side's. */
export function lineToFix(accusation: Accusation, side: Side): number {
  const [own, other] = [accusation[side], accusation[otherSide(side)]?.tokens ?? []];
  const differing = own?.tokens.find((token, at) => spelled([token]) !== spelled(other.slice(at, at + 1)));
  return (own?.corners.find(({ id }) => id === accusation.corner?.id) ?? differing)?.line ?? 1;
}
