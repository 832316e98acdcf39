import type { Side } from '../model/sides.ts';
import type { DemoTable } from './table.ts';

export const functionsFile = (side: Side) => `${side}_functions.sql`;

const HEADER = `# A made-up sales warehouse, exported before and after a move. Each table's comment says what to look for.
version: 1

environments:
  demo:
    old: { type: files, path: old, functions: ${functionsFile('old')} } # each file is a table
    new: { type: files, path: new, functions: ${functionsFile('new')} }

defaults:
  tolerance: 1e-6 # fractional numbers may differ by this share
  trim: 0.0001 # the trimmed sum leaves out this share of values at each end
`;

export type ConfigEntry = Pick<DemoTable, 'name' | 'story' | 'tier' | 'dateColumn'> &
  Partial<Pick<DemoTable, 'key' | 'guessKey'>>;

function entryText({ name, story, tier, dateColumn, key, guessKey }: ConfigEntry): string {
  return [
    `  # ${story}`,
    `  ${name}:`,
    `    tier: ${tier}`,
    ...(dateColumn ? [`    date_col: ${dateColumn}`] : []),
    ...(key && !guessKey ? [`    composite_key: [${key.join(', ')}]`] : []),
  ].join('\n');
}

/** The demo's driftscope.yml. `sections` are further top-level settings, as YAML. */
export function configText(tables: readonly ConfigEntry[], sections: readonly string[] = []): string {
  const entries = tables.toSorted((a, b) => a.tier - b.tier).map(entryText);
  const tablesSection = `# Tier 1 blocks a deployment; the other tiers only warn.\ntables:\n${entries.join('\n\n')}\n`;
  return [HEADER, ...sections, tablesSection].join('\n');
}
