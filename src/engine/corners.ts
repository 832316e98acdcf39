import type { Answer, CornerResult } from '../model/corners.ts';
import { isProblem } from '../model/errors.ts';
import { type Both, both, onBoth, SIDES } from '../model/sides.ts';
import { CORNERS, type Corner } from '../queries/corners/catalogue.ts';
import type { Dialect } from '../queries/dialect.ts';
import type { Driver, QueryContext } from './driver.ts';

type Answers = Map<string, Answer>;

function selectAll(expressions: readonly string[], dialect: Dialect): string {
  return `SELECT ${expressions.map((sql, index) => `${dialect.text(sql)} AS c${index}`).join(',\n  ')}`;
}

/** One statement for all the expressions, halved until each one that fails stands alone. */
async function ask(driver: Driver, expressions: readonly string[], context: QueryContext): Promise<Answer[]> {
  const [first, second] = expressions;
  if (first === undefined) return [];
  try {
    const { rows } = await driver.query(selectAll(expressions, driver.dialect), context);
    return expressions.map((sql, index) => ({ sql, value: rows[0]?.[index] ?? null }));
  } catch (error) {
    if (!isProblem(error, 'query', 'too_wide')) throw error;
    if (second === undefined) return [{ sql: first, error: error.message.split('\n', 1).join('') }];
    // An engine that fails everything has no answers to give.
    await driver.query(selectAll(['1'], driver.dialect), context);
    const half = Math.ceil(expressions.length / 2);
    return [
      ...(await ask(driver, expressions.slice(0, half), context)),
      ...(await ask(driver, expressions.slice(half), context)),
    ];
  }
}

async function answers(driver: Driver, batches: readonly string[][], context: QueryContext): Promise<Answers> {
  const found: Answer[] = [];
  for (const batch of batches) found.push(...(await ask(driver, [...new Set(batch)], context)));
  return new Map(found.map((answer) => [answer.sql, answer]));
}

function askCorners(driver: Driver, corners: readonly Corner[], context: QueryContext): Promise<Answers> {
  const engine = driver.dialect.name;
  const refused = corners.filter(({ refusedBy }) => refusedBy?.includes(engine));
  const others = corners.filter((corner) => !refused.includes(corner));
  const batches = [others, ...refused.map((corner) => [corner])];
  return answers(
    driver,
    batches.map((batch) => batch.map(({ sql }) => sql[engine])),
    context,
  );
}

const numberIn = (text: string | null) => (text?.trim() ? Number(text.replace(/inf$/, 'Infinity')) : Number.NaN);

function alike(a: Answer, b: Answer, { spelling }: Corner): boolean {
  if ('error' in a || 'error' in b) return 'error' in a && 'error' in b;
  return a.value === b.value || (!spelling && numberIn(a.value) === numberIn(b.value));
}

/** Runs the catalogue on both engines, then tries each differing corner's rewrites on the new one. Reads no table. */
export async function runCorners(
  drivers: Both<Driver>,
  context: QueryContext,
  corners: readonly Corner[] = CORNERS,
): Promise<CornerResult[]> {
  const engines = both((side) => drivers[side].dialect.name);
  const given = await onBoth((side) => askCorners(drivers[side], corners, context));
  const answersTo = (corner: Corner) => both((side) => given[side].get(corner.sql[engines[side]]) as Answer);
  // Where the old engine refuses, no working model relied on it and there is nothing to match.
  const needRewrite = corners.filter((corner) => {
    const answer = answersTo(corner);
    return 'value' in answer.old && !alike(answer.old, answer.new, corner);
  });
  const rewritten = await answers(drivers.new, [needRewrite.flatMap(({ rewrites }) => rewrites[engines.new])], context);

  return corners.map((corner): CornerResult => {
    const { id, group, title, advice, refusedBy, rewrites } = corner;
    const answer = answersTo(corner);
    const unexplained = SIDES.every((side) => 'error' in answer[side] && !refusedBy?.includes(engines[side]));
    const verdict = unexplained ? 'unknown' : alike(answer.old, answer.new, corner) ? 'same' : 'differs';
    const tried = needRewrite.includes(corner) ? rewrites[engines.new].flatMap((sql) => rewritten.get(sql) ?? []) : [];
    const rewrite = tried.find((candidate) => alike(answer.old, candidate, corner));
    return { id, group, title, verdict, ...answer, rewrite, advice };
  });
}
