import type { KeyCandidate } from './drill.ts';

/** Why a key was guessed, or why a candidate was passed over. */
export type KeyRule =
  /** `column` is unique too, but stands for other rows on each side. */
  | { readonly kind: 'renumbered'; readonly column: string }
  /** From a saved result, which holds only the phrase. */
  | { readonly kind: 'saved'; readonly phrase: string }
  | { readonly kind: ChosenBy | PassedOverFor };

type ChosenBy =
  | 'first_named_like_key'
  | 'first_unique'
  | 'unique_measure'
  | 'smallest_unique'
  | 'smallest_nearly_unique'
  | 'unique_but_unshared'
  | 'most_distinct_id'
  | 'most_distinct';

type PassedOverFor = 'unshared' | 'not_unique' | 'another_column' | 'another_combination';

export type KeyCandidateFacts = Omit<KeyCandidate, 'rule'> & { readonly rule: KeyRule };
