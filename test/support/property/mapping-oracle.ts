// What `compare: relabelled` means, row by row. It shares no code with the engine.
export type Label = number | null;
export type Link = { readonly key: number; readonly old: Label; readonly new: Label };

export const isOneToOne = (links: readonly Link[]) =>
  links.every(
    (a) => (a.old === null) === (a.new === null) && links.every((b) => (a.old === b.old) === (a.new === b.new)),
  );

/** Under unique keys. `tied`: a choice was left to the values' hashes, so other keys may be the ones that are off. */
export function offMapping(links: readonly Link[]) {
  const filled = links.filter((link) => link.old !== null && link.new !== null);
  const count = (test: (link: Link) => boolean) => filled.filter(test).length;
  let open = filled.map((link) => ({
    ...link,
    rows: count((other) => other.old === link.old && other.new === link.new),
    rivals: count((other) => other.old === link.old) + count((other) => other.new === link.new),
  }));
  open.sort((a, b) => b.rows - a.rows || a.rivals - b.rivals);
  const following = new Set(links.filter((link) => link.old === null && link.new === null).map(({ key }) => key));
  let tied = false;
  for (let [best] = open; best; [best] = open) {
    for (const other of open) {
      const shared = Number(other.old === best.old) + Number(other.new === best.new);
      if (shared === 2) following.add(other.key);
      if (shared === 1 && other.rows === best.rows && other.rivals === best.rivals) tied = true;
    }
    open = open.filter((other) => other.old !== best.old && other.new !== best.new);
  }
  return { keys: links.map(({ key }) => key).filter((key) => !following.has(key)), tied };
}

/** Under any keys: a mapping exists if the two sides' values are on the same sets of rows. */
export function groupsOf(rows: readonly { readonly row: string; readonly label: Label }[]): string[] {
  const labels = [...new Set(rows.map(({ label }) => label))];
  const rowsOf = (own: Label) => rows.flatMap(({ row, label }) => (label === own ? row : [])).sort();
  return labels.map((label) => `${label === null} ${rowsOf(label)}`).sort();
}
