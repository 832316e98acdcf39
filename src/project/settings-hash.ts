import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { adapterOf, type Connection, settingsOfKind } from '../adapters/registry.ts';
import { withUsableDates } from '../comparison/batch.ts';
import { todayUtc } from '../engine/gate/waivers.ts';
import type { GateTable } from '../model/gate.ts';
import { both, SIDES } from '../model/sides.ts';
import type { Project } from './project.ts';

/** Raise it when a release fails what an earlier one passed: saved results then stop counting as passes. */
const RULES_VERSION = 3;

/** The order in which settings were merged is no setting. */
function sortedKeys(_: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

function placeOf(connection: Connection): object {
  const secrets = settingsOfKind(connection.type, 'secret');
  return {
    ...Object.fromEntries(Object.entries(connection).filter(([name]) => !secrets.includes(name))),
    variables: adapterOf(connection.type).placeVariables?.map((name) => process.env[name]),
  };
}

/** The text of the functions that a query may call. If it cannot be read, the comparison says why. */
function functionsOf(connection: Connection): string[] {
  try {
    return 'functions' in connection && connection.functions ? [readFileSync(connection.functions, 'utf8')] : [];
  } catch {
    return [];
  }
}

/** Everything but the data that shapes a finished result. Limits of time and cost do not, and secrets stay out. */
export function settingsHash({ connections }: Project, table: GateTable): string {
  const { spec, tier, blocking, waivers } = withUsableDates(table);
  const places = both((side) => placeOf(connections[side]));
  const inForce = waivers.map((waiver) => ({ ...waiver, expired: waiver.expires < todayUtc() }));
  const shaping = { ...spec, timeoutSeconds: undefined, maxScanBytes: undefined, queryLines: undefined };
  const functions = SIDES.flatMap((side) => (spec.query?.[side] ? functionsOf(connections[side]) : []));
  return createHash('sha256')
    .update(JSON.stringify([RULES_VERSION, places, shaping, tier, blocking, inForce, ...functions], sortedKeys))
    .digest('hex')
    .slice(0, 16);
}
