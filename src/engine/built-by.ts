import { type Both, both } from '../model/sides.ts';
import type { KnownEngines } from '../queries/corners/advice.ts';
import type { Driver } from './driver.ts';

/** The engines whose SQL made the two sides' tables, as far as the drivers tell. */
export function builtBy(drivers: Both<Driver>): KnownEngines {
  const engines = both((side) => (drivers[side].readsExports ? undefined : drivers[side].dialect.name));
  // Within one engine, the old table may be a copy from any other.
  return engines.old === engines.new ? { new: engines.new } : engines;
}
