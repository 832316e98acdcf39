// What the checksums ask of a hash. docs/checksums.md says why each one is sound.
import type { Bind } from './select.ts';

/** A value in a form that is identical on the two sides when it agrees. `sql` is cheap to repeat. */
export type Canonical =
  | { readonly as: 'bigint' | 'double' | 'text'; readonly sql: string }
  | { readonly as: 'decimal'; readonly sql: string; readonly precision: number; readonly scale: number };

/** `id` tells keys apart; `hash` is 60 bits of it, and `high` and `low` are the two halves of those. */
export type KeyHash = {
  readonly id: string;
  readonly hash: string;
  readonly high: string;
  readonly low: string;
  hashOf(id: string): string;
};

export interface Hashing {
  identify(parts: readonly Canonical[], bind: Bind): { readonly id: string; hashOf(id: string): string };
  /** Up to 31 bits that depend on the key and on every part of the value. Never null or negative. */
  digest(key: KeyHash, parts: readonly Canonical[], bind: Bind): string;
  /** For use inside a longer text: the same on both sides and free of commas, unless `value` is text. */
  asText(value: Canonical, bind: Bind): string;
  /** An integer that tells texts apart; NULL for NULL. */
  textWord(text: string): string;
  /** An integer that tells arrays apart, NULL for NULL. `parts` are those of the element that `variable` names. */
  listWord?(array: string, variable: string, parts: readonly Canonical[]): string;
  /** Binds what all of a row's digests share, so that stacking its columns does not repeat that work. */
  bindWeights?(key: KeyHash, bind: Bind): void;
  /** A cheaper aggregate than the sum of digests, for rows whose keys are unique. */
  checksumOfUnique(key: KeyHash, parts: readonly Canonical[], kept: string | undefined, bind: Bind): string;
}

export const HALF_RANGE = 2 ** 30;
export const PRIME = 2_147_483_647;
