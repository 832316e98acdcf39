import { type Both, both } from '../model/sides.ts';
import { DEFAULT_TRIM } from '../model/spec.ts';
import type { KeyedTable } from '../queries/scan.ts';
import type { Statement } from '../queries/sql.ts';
import { firstRowsStatement } from '../queries/statements/guess.ts';
import { duplicatesStatement, keySummaryStatement } from '../queries/statements/keys.ts';
import { profileStatement } from '../queries/statements/profile.ts';
import { tailsStatement } from '../queries/statements/tails.ts';
import type { ComparisonCache } from './comparison-cache.ts';
import { mayBeKey } from './keys/guess/names.ts';
import { keyedTables, leadingSide, NO_DUPLICATES } from './keys/key-counts.ts';
import { comparedColumns } from './plan/plan.ts';
import type { QuerySession } from './runner.ts';
import { batchSizes } from './statistics/measure.ts';
import { type Pass, profileRequest } from './statistics/profile.ts';
import { firstAsk } from './statistics/reuse.ts';

/** Sample shares and tail lengths follow from the row count, which a dry run does not read. */
const ASSUMED_ROWS = 10_000_000;

const annotated = ({ purpose, sql }: Statement<unknown>, remark = '') =>
  `-- ${purpose.replace(/\s/g, ' ')}${remark}\n${sql}`;

/** `standIns` replace what a side's statements read from. */
export async function dryRun(
  session: QuerySession,
  cache: ComparisonCache,
  standIns: Partial<Both<string>> = {},
): Promise<Both<string[]>> {
  const { spec } = cache;
  const { limits } = session;
  const plan = await cache.plan(session);
  const columns = comparedColumns(plan);
  const candidates = columns.some(mayBeKey) ? columns.filter(mayBeKey) : columns;
  const key = spec.key ? await cache.keyColumns(session, spec.key.columns) : candidates.slice(0, 1);
  const relations = both((side) => standIns[side] ?? plan.sources[side].publicRelation ?? plan.sources[side].relation);
  const table = keyedTables({ ...plan.table, relations }, key, spec.sample)[0] as KeyedTable;
  const pass: Pass = {
    keys: {
      table,
      summary: both(() => ({ rows: ASSUMED_ROWS, highSum: 0n, lowSum: 0n, nullKeys: 0 })),
      duplicates: both(() => NO_DUPLICATES),
    },
    shared: { paired: true, narrowing: both(() => ({ levels: 1, aside: [], fold: false })) },
    trim: spec.trim ?? DEFAULT_TRIM,
    columnCount: columns.length,
    limits,
    remote: session.remote,
  };

  return both((side) => {
    const waiting = [...columns];
    const batches = batchSizes(pass).flatMap((size) => {
      const batch = firstAsk(pass, side, waiting.splice(0, size));
      const request = profileRequest(pass, side, batch);
      const numbers = batch.flatMap(({ column, statistics }) =>
        statistics && column.rule.kind === 'number' ? [{ column, type: column.rule.types[side] }] : [],
      );
      const needsTails = numbers.length > 0 && request.extremes > table.dialects[side].maxExtremes;
      return [
        annotated(profileStatement(table, side, request), ', as for ten million rows'),
        ...(needsTails
          ? [
              annotated(
                tailsStatement(table, side, numbers, request.extremes),
                '; the real one adds bounds from the profile',
              ),
            ]
          : []),
      ];
    });
    const guessing = annotated(
      firstRowsStatement(table, side, candidates, limits.guessRows),
      '; what follows takes the first column for the key',
    );
    return [
      ...(spec.key ? [] : [guessing]),
      annotated(keySummaryStatement(table, side)),
      ...(side === leadingSide(table) ? [annotated(duplicatesStatement(table, side, limits.repeatedKeys))] : []),
      ...batches,
    ];
  });
}
