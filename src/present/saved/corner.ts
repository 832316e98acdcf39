import type { CauseFacts } from '../../model/causes.ts';
import type { Cause } from '../../model/result.ts';
import { allAdviceOn } from '../../queries/corners/advice.ts';
import { CORNERS, cornersCausing } from '../../queries/corners/catalogue.ts';

/**
 * A saved cause does not say which engines its advice was for, nor always which corner. Its last sentence is looked up
 * among this release's own, so no saved text is carried over.
 */
export function savedCorner(cause: Cause): CauseFacts['corner'] {
  const corners = cause.corner ? CORNERS.filter(({ id }) => id === cause.corner) : cornersCausing(cause.kind);
  const sentences = corners.flatMap((corner) => allAdviceOn(corner).map((advice) => ({ id: corner.id, advice })));
  const named = corners.find(({ id }) => id === cause.corner);
  return (
    sentences.find(({ advice }) => cause.advice.endsWith(advice)) ?? (named && { id: named.id, advice: named.advice })
  );
}
