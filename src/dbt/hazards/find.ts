import { clip } from '../../model/format.ts';
import type { Hazard } from '../../model/trace.ts';
import { adviceOn, type KnownEngines } from '../../queries/corners/advice.ts';
import { CORNERS, type Corner } from '../../queries/corners/catalogue.ts';
import { macrosUsedBy } from '../changes.ts';
import { engineOf } from '../engine.ts';
import type { DbtNode, Manifest } from '../manifest.ts';
import { type Scan, scanSql } from './scan.ts';
import { shapesIn } from './shapes.ts';
import { isFromPackage, type SqlSource, sqlSourceOf } from './sources.ts';
import { linesOf } from './spots.ts';

const LONGEST_CODE = 200;

const cornersOf = (manifest: Manifest) =>
  CORNERS.filter(({ id, rare }) => !rare || engineOf(manifest)?.rareHazards?.includes(id));

const scanFor = (manifest: Manifest, sql: string) => scanSql(sql, engineOf(manifest)?.backslashEscapes ?? false);

/** The corners that a piece of a project's SQL uses, each with the first of its lines that does. */
export function cornersShownBy(sql: string, manifest: Manifest): (Corner & { readonly line: number })[] {
  const scan = scanFor(manifest, sql);
  return cornersOf(manifest).flatMap((corner) => {
    const [line] = corner.spots.flatMap((spot) => linesOf(spot, scan));
    return line === undefined ? [] : { ...corner, line };
  });
}

/** Hazards in these models and in the project's own macros that they call, by file and line. */
export function findHazards(
  manifest: Manifest,
  nodes: Iterable<DbtNode> = manifest.nodes.values(),
  engines: KnownEngines = {},
): Hazard[] {
  const engine = engineOf(manifest);
  const corners = cornersOf(manifest);
  const known = { ...engines, either: engine?.dialect };
  const scan = (sql: string) => scanFor(manifest, sql);
  const sourceOf = ({ raw }: DbtNode) => sqlSourceOf(raw, raw.raw_code ?? raw.raw_sql, manifest);
  const referable = [...manifest.nodes.values()].filter(({ kind }) => kind !== 'source');
  const byName = new Map(referable.map((node) => [node.name.toLowerCase(), node]));
  const scanned = new Map<string, Scan | undefined>();

  function scanModel(name: string): Scan | undefined {
    if (!scanned.has(name)) {
      const node = byName.get(name);
      const source = node && sourceOf(node);
      scanned.set(name, source && scan(source.sql));
    }
    return scanned.get(name);
  }

  function hazardsIn(model: string, source: SqlSource | undefined): Hazard[] {
    if (!source) return [];
    const scanResult = scan(source.sql);
    const lines = source.sql.split('\n');
    const used = corners.flatMap((corner) =>
      corner.spots
        .flatMap((spot) => linesOf(spot, scanResult))
        .map((line) => ({ id: corner.id, line, advice: adviceOn(corner, known) })),
    );
    return [...used, ...shapesIn(scanResult, scanModel)].map(({ id, line, advice }) => ({
      id,
      model,
      file: source.file,
      line: source.firstLine + line - 1,
      code: clip(lines[line - 1]?.trim() ?? '', LONGEST_CODE),
      advice,
    }));
  }

  const models = [...nodes];
  const inMacros = [...new Set(models.flatMap((node) => [...macrosUsedBy(node, manifest)]))].flatMap((id) => {
    const macro = manifest.macros[id];
    if (!macro || isFromPackage(macro, manifest)) return [];
    return hazardsIn(id.slice(id.lastIndexOf('.') + 1), sqlSourceOf(macro, macro.macro_sql, manifest));
  });
  const all = [...models.flatMap((node) => hazardsIn(node.name, sourceOf(node))), ...inMacros];
  const distinct = new Map(all.map((hazard) => [`${hazard.file}:${hazard.line}:${hazard.id}`, hazard]));
  return [...distinct.values()].sort((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1));
}
