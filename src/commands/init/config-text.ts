import { dirname, relative, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { settingsOfKind } from '../../adapters/registry.ts';
import { flowItems, flowText } from '../../config/yaml-text.ts';
import { printable } from '../../model/format.ts';
import { type Both, SIDES } from '../../model/sides.ts';
import type { DraftSide } from './sides.ts';

export type Draft = {
  readonly path: string;
  readonly environment: string;
  readonly sides: Both<DraftSide>;
  readonly manifestPath?: string;
  readonly tables: readonly string[];
  /** Tables that are not on both sides, which are written as comments. */
  readonly absent: readonly string[];
};

const SETTINGS_GUIDE = `defaults:
  tolerance: 1e-6 # fractional numbers agree within this share
  # max_scan: 100GB # stop a table once it has scanned this much
  # ignore: [loaded_at] # columns to leave out of every table`;

const TABLES_GUIDE = `# What \`driftscope run\` compares. Tier 1 blocks a deployment; other tiers only warn.
# A blocking table needs a key: pin it in the explorer or with \`driftscope run --pin\`. For example:
#   orders: { tier: 1, composite_key: [order_id, line], date_col: order_date }`;

function fromConfig(configPath: string, path: string): string {
  if (/^(~[/\\]|\$\{)/.test(path)) return path;
  return relative(dirname(configPath), path).split(sep).join('/').replace(/^~/, './~') || '.';
}

/** Relative where driftscope is installed in the project, so that the line works in every checkout. */
function schemaAddress(configPath: string): string {
  const schema = fileURLToPath(new URL('../schemas/driftscope.schema.json', import.meta.url));
  const path = relative(dirname(configPath), schema).split(sep).join('/');
  return /^(\.\.\/)*node_modules\/[\w@./+-]+$/.test(path) ? `./${path}` : pathToFileURL(schema).href;
}

function sideLines(draft: Draft, side: DraftSide): string[] {
  const paths = side.type ? settingsOfKind(side.type, 'path') : [];
  const settings = Object.entries(side).flatMap(([name, value]) =>
    value === undefined ? [] : [flowItems({ [name]: paths.includes(name) ? fromConfig(draft.path, value) : value })],
  );
  return settings.map((setting) => `      ${setting}`);
}

export function configText(draft: Draft): string {
  const entry = (table: string) => `${flowText(table)}: { tier: 1 }`;
  const parts = [
    [`# yaml-language-server: $schema=${schemaAddress(draft.path)}`, 'version: 1'],
    [
      `# Paths are relative to this file. "\${NAME}" takes a value from the environment. Never write a secret here.`,
      'environments:',
      `  ${flowText(draft.environment)}:`,
      ...SIDES.flatMap((side) => [`    ${side}:`, ...sideLines(draft, draft.sides[side])]),
    ],
    draft.manifestPath
      ? [
          "# Keys and lineage come from the manifest. A run also compares dbt's other tables, if the old side has them.",
          'dbt:',
          `  manifest: ${flowText(fromConfig(draft.path, draft.manifestPath))}`,
        ]
      : [],
    [SETTINGS_GUIDE],
    [
      TABLES_GUIDE,
      'tables:',
      ...draft.tables.map((table) => `  ${entry(table)}`),
      ...(draft.absent.length > 0 ? ['  # Not on both sides yet:'] : []),
      ...draft.absent.map((table) => `  # ${printable(entry(table))}`),
    ],
  ];
  return `${parts
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;
}
