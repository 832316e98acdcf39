// A column that says when its row was loaded, which two pipelines never agree on.
import { wordsOf } from '../../keys/guess/names.ts';
import { bothPresent, type ColumnContext, type Pair, type Pattern, tally } from './pattern.ts';
import { microsOf } from './time-patterns.ts';

const LOAD_WORD =
  /^(load|loaded|ldts|ingest|ingested|ingestion|sync|synced|extract|extracted|emitted|inserted|insert|refresh|refreshed|batch|batched|processed|processing|run|written)$/;
const TIME_WORD = /^(at|on|ts|dts|dttm|dt|time|timestamp|date|datetime|utc|updated|update|created|modified)$/;
const TOOL_WORD = /^(etl|elt|dw|dwh|edw|airbyte|fivetran|sdc|dlt|glue|pipeline)$/;
/** Sources use these for their own times too, and a snapshot's `dbt_updated_at` may come from the data. */
const SYSTEM_WORD = /^(dbt|sys|meta|audit)$/;

/**
 * `certain`: the name is a tool's, like `_loaded_at` or `etl_ts`. `possible`: a haulier's `loaded_at` may be its
 * business. A name that says more, like `payment_processed_at`, is neither.
 */
export function loadTimeName(name: string): 'certain' | 'possible' | undefined {
  const words = wordsOf(name).filter((word) => word && word !== 'last' && word !== 'row' && word !== 'record');
  if (!words.every((word) => [LOAD_WORD, TIME_WORD, TOOL_WORD, SYSTEM_WORD].some((kind) => kind.test(word))))
    return undefined;
  const has = (kind: RegExp) => words.some((word) => kind.test(word));
  if (has(TOOL_WORD) || (has(LOAD_WORD) && (name.startsWith('_') || has(SYSTEM_WORD)))) return 'certain';
  return has(LOAD_WORD) || has(SYSTEM_WORD) ? 'possible' : undefined;
}

/** 1970 and 9999 stand for a time that is missing. */
const isMoment = (text: string | null) => text !== null && /^20\d\d-\d\d-\d\d([ T]\d\d:|$)/.test(text);
const micros = (text: string | null) =>
  microsOf((text ?? '').replace('T', ' ').replace(/ ?(Z|UTC|[-+]\d\d:\d\d)$/, ''));
const ONE_RUN = 6 * 36e8;
const MOSTLY = 0.9;

function holdsLoadTimes(all: readonly Pair[], { name, differing }: ColumnContext): boolean {
  const named = loadTimeName(name);
  const pairs = named ? all.filter((pair) => isMoment(pair.old) && isMoment(pair.new)) : [];
  // A load time that goes missing is a fault.
  if (pairs.length < all.length) return false;
  const times = { old: pairs.map((pair) => micros(pair.old)), new: pairs.map((pair) => micros(pair.new)) };
  const gaps = times.new.map((time, index) => time - (times.old[index] as number));
  // Many times that all moved by one or two amounts went through a wrong time zone.
  const commonest = tally(gaps)
    .slice(0, 2)
    .reduce((sum, [, rows]) => sum + rows, 0);
  if (new Set(times.old).size > 2 && commonest >= MOSTLY * pairs.length) return false;
  if (named === 'certain') return true;

  const inBatches = (values: number[]) => Math.max(...values) - Math.min(...values) <= ONE_RUN;
  const oneWay = gaps.every((gap) => gap > 0) || gaps.every((gap) => gap < 0);
  return differing >= MOSTLY && oneWay && inBatches(times.old) && inBatches(times.new);
}

export const loadTimePattern: Pattern = {
  kind: 'load_time',
  appliesTo: ['time', 'text'],
  leastRows: 1,
  fits: (pairs, column) =>
    holdsLoadTimes(pairs, column) ? [{ explains: bothPresent(() => true), match: { pattern: 'load_time' } }] : [],
};
