import { createHash } from 'node:crypto';
import { withUsableDates } from '../comparison/batch.ts';
import { todayUtc } from '../engine/gate/waivers.ts';
import type { GateTable } from '../model/gate.ts';
import { both } from '../model/sides.ts';
import type { Project } from './project.ts';

/** Raise it when a release fails what an earlier one passed: saved results then stop counting as passes. */
const RULES_VERSION = 2;

/** These can point the same config at another warehouse. */
const PLACE_VARIABLES: Record<string, readonly string[]> = {
  athena: ['AWS_PROFILE', 'AWS_REGION', 'AWS_DEFAULT_REGION', 'AWS_ENDPOINT_URL', 'AWS_ENDPOINT_URL_ATHENA'],
  databricks: ['DATABRICKS_HOST'],
};

/** The order in which settings were merged is no setting. */
function sortedKeys(_: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Everything but the data that shapes a finished result. Limits of time and cost do not, and secrets stay out. */
export function settingsHash({ connections }: Project, table: GateTable): string {
  const { spec, tier, blocking, waivers } = withUsableDates(table);
  const places = both((side) => ({
    ...connections[side],
    token: undefined,
    client_secret: undefined,
    variables: PLACE_VARIABLES[connections[side].type]?.map((name) => process.env[name]),
  }));
  const inForce = waivers.map((waiver) => ({ ...waiver, expired: waiver.expires < todayUtc() }));
  const shaping = { ...spec, timeoutSeconds: undefined, maxScanBytes: undefined };
  return createHash('sha256')
    .update(JSON.stringify([RULES_VERSION, places, shaping, tier, blocking, inForce], sortedKeys))
    .digest('hex')
    .slice(0, 16);
}
