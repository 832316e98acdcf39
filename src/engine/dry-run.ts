import { type Both, both } from '../model/sides.ts';
import { DEFAULT_TRIM } from '../model/spec.ts';
import { firstRowsStatement } from '../queries/guess-statements.ts';
import { censusStatement, duplicatesStatement } from '../queries/key-statements.ts';
import { profileStatement } from '../queries/profile-statement.ts';
import type { KeyedTable } from '../queries/scan.ts';
import type { Statement } from '../queries/sql.ts';
import { tailsStatement } from '../queries/tail-statements.ts';
import { batchSizes } from './compare-columns.ts';
import { mayBeKey } from './guess/names.ts';
import { keyedTables, leadingSide, NO_DUPLICATES } from './key-counts.ts';
import type { Knowledge } from './knowledge.ts';
import { firstAsk } from './mirror.ts';
import { comparedColumns } from './plan.ts';
import { type Pass, profileRequest } from './profile.ts';
import type { Session } from './runner.ts';

/** Sample shares and tail lengths follow from the row count, which a dry run does not read. */
const ASSUMED_ROWS = 10_000_000;

const annotated = ({ purpose, sql }: Statement<unknown>, remark = '') =>
  `-- ${purpose.replace(/\s/g, ' ')}${remark}\n${sql}`;

/** `standIns` replace what a side's statements read from. */
export async function dryRun(
  session: Session,
  knowledge: Knowledge,
  standIns: Partial<Both<string>> = {},
): Promise<Both<string[]>> {
  const { spec } = knowledge;
  const { limits } = session;
  const plan = await knowledge.plan(session);
  const columns = comparedColumns(plan);
  const candidates = columns.some(mayBeKey) ? columns.filter(mayBeKey) : columns;
  const key = spec.key ? await knowledge.keyColumns(session, spec.key.columns) : candidates.slice(0, 1);
  const relations = both((side) => standIns[side] ?? plan.sources[side].publicRelation ?? plan.sources[side].relation);
  const table = keyedTables({ ...plan.table, relations }, key, spec.sample)[0] as KeyedTable;
  const pass: Pass = {
    keys: {
      table,
      census: both(() => ({ rows: ASSUMED_ROWS, highSum: 0n, lowSum: 0n, nullKeys: 0 })),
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
      annotated(censusStatement(table, side)),
      ...(side === leadingSide(table) ? [annotated(duplicatesStatement(table, side, limits.repeatedKeys))] : []),
      ...batches,
    ];
  });
}
