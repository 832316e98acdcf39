type Link<Item> = Promise<{ readonly item: Item; readonly next: Link<Item> } | undefined>;

/** Starts on `items` now, and keeps them until they are asked for. A failure comes after the items before it. */
export function runAhead<Item>(items: AsyncIterable<Item>): AsyncIterable<Item> {
  const iterator = items[Symbol.asyncIterator]();
  function pull(): Link<Item> {
    const link = iterator.next().then(({ done, value }) => (done ? undefined : { item: value, next: pull() }));
    link.catch(() => {});
    return link;
  }
  const first = pull();
  return {
    async *[Symbol.asyncIterator]() {
      for (let link = await first; link; link = await link.next) yield link.item;
    },
  };
}
