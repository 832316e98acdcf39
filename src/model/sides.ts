export const SIDES = ['old', 'new'] as const;
export type Side = (typeof SIDES)[number];
export type Both<T> = { readonly old: T; readonly new: T };

export function both<T>(make: (side: Side) => T): Both<T> {
  return { old: make('old'), new: make('new') };
}

/** Works on the two sides at the same time. */
export async function onBoth<T>(make: (side: Side) => Promise<T>): Promise<Both<T>> {
  const [oldSide, newSide] = await Promise.all([make('old'), make('new')]);
  return { old: oldSide, new: newSide };
}

export function otherSide(side: Side): Side {
  return side === 'old' ? 'new' : 'old';
}
