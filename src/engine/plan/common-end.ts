// `--until common`: the latest date that both sides have reached.
import { type ColumnType, isTime, ticksPerDay } from '../../model/column-type.ts';
import type { CommonEnd } from '../../model/facts.ts';
import { type Both, both, SIDES, type Side } from '../../model/sides.ts';
import { floorDivide, NANOS_PER_DAY, nanosOf, show } from '../../model/values.ts';
import type { Table } from '../../queries/scan.ts';
import { countsStatement, latestStatement } from '../../queries/statements/latest.ts';
import type { QuerySession } from '../runner.ts';

/** A condition on the date column. `moment` is `YYYY-MM-DD hh:mm:ss[.f]` in UTC. */
export type DateBounds = (side: Side, operator: '>=' | '<', moment: string) => string;

type Dates = {
  readonly name: string;
  readonly sides: Both<{ readonly sql: string; readonly parsed: ColumnType } | undefined>;
};

/** `unit` is the step between two of the side's dates. Both count nanoseconds. */
type Latest = { readonly nanos: bigint; readonly unit: bigint };

/** Later dates, like 9999-12-31, stand for "never". They tell nothing of a load. */
const NEVER = '2200-01-01 00:00:00';
const NANOS = { family: 'timestamp', precision: 9, zoned: false } as const;
const SECOND = 1_000_000_000n;

const momentOf = (nanos: bigint) => show({ kind: 'time', types: both(() => NANOS) }, 'old', String(nanos)) as string;

function readLatest(raw: string | undefined, type: ColumnType | undefined): Latest | undefined {
  if (raw === undefined || !type) return undefined;
  if (isTime(type)) return { nanos: nanosOf(raw, type), unit: NANOS_PER_DAY / ticksPerDay(type) };
  const [, year, month, day, clock] = /^(\d{4})\D?(\d\d)\D?(\d\d)(?:[ T](\d\d:\d\d(?::\d\d)?))?/.exec(raw) ?? [];
  const milliseconds = Date.parse(`${year}-${month}-${day}T${clock ?? '00:00'}Z`);
  if (Number.isNaN(milliseconds)) return undefined;
  return { nanos: BigInt(milliseconds) * 1_000_000n, unit: clock ? SECOND : NANOS_PER_DAY };
}

/** Gives nothing if neither side is behind, or one has no date at all. Rows with no date stay in. */
export async function commonEnd(
  session: QuerySession,
  table: Table,
  { name, sides }: Dates,
  bound: DateBounds,
): Promise<{ readonly conditions: Both<string>; readonly filter: CommonEnd } | undefined> {
  const real = both((side) => bound(side, '<', NEVER));
  const raw = await session.askBoth((side) =>
    latestStatement(table, side, sides[side] as NonNullable<Dates['sides'][Side]>, real[side]),
  );
  const { old, new: next } = both((side) => readLatest(raw[side], sides[side]?.parsed));
  if (!old || !next) return undefined;

  // Engines take no bound finer than a microsecond.
  const unit = [old.unit, next.unit, 1000n].reduce((a, b) => (a > b ? a : b));
  const latest = { old: floorDivide(old.nanos, unit) * unit, new: floorDivide(next.nanos, unit) * unit };
  const last = latest[old.nanos < next.nanos ? 'old' : 'new'];
  const from = (side: Side, nanos: bigint) => `(${bound(side, '>=', momentOf(nanos))} AND ${real[side]})`;
  const counts = await session.askBoth((side) =>
    countsStatement(table, side, [from(side, last), from(side, last + unit)]),
  );
  const onLast = both((side) => (counts[side][0] ?? 0) - (counts[side][1] ?? 0));
  const most = Math.max(onLast.old, onLast.new);
  const inclusive = !SIDES.some((side) => latest[side] === last && onLast[side] < most);
  const leftOut = both((side) => counts[side][Number(inclusive)] ?? 0);
  if (leftOut.old + leftOut.new === 0) return undefined;

  const shown = unit === NANOS_PER_DAY ? momentOf(last).slice(0, 10) : momentOf(last);
  return {
    conditions: both((side) => `NOT coalesce(${from(side, inclusive ? last + unit : last)}, FALSE)`),
    filter: { kind: 'common_end', column: name, last: shown, inclusive, leftOut },
  };
}
