import type { Answer, CornerResult } from '../model/corners.ts';
import { isProblem } from '../model/errors.ts';
import { type Both, both, onBoth, SIDES } from '../model/sides.ts';
import { adviceOn } from '../queries/corners/advice.ts';
import { CORNERS, type Corner } from '../queries/corners/catalogue.ts';
import { canSpell, type SpelledCorner, spelled } from '../queries/corners/corner.ts';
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

function askCorners(driver: Driver, corners: readonly SpelledCorner[], context: QueryContext): Promise<Answers> {
  const taken = corners.filter(({ refused }) => !refused).map(({ sql }) => sql);
  const refused = corners.filter(({ refused }) => refused).map(({ sql }) => [sql]);
  return answers(driver, [taken, ...refused], context);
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
  catalogue: readonly Corner[] = CORNERS,
): Promise<CornerResult[]> {
  const own = await onBoth((side) => drivers[side].dialect.corners());
  const corners = catalogue.filter((corner) => SIDES.every((side) => canSpell(corner, own[side])));
  const on = both((side) => (corner: Corner) => spelled(corner, own[side]));
  const given = await onBoth((side) => askCorners(drivers[side], corners.map(on[side]), context));
  const answersTo = (corner: Corner) => both((side) => given[side].get(on[side](corner).sql) as Answer);
  // Where the old engine refuses, no working model relied on it and there is nothing to match.
  const needRewrite = corners.filter((corner) => {
    const answer = answersTo(corner);
    return 'value' in answer.old && !alike(answer.old, answer.new, corner);
  });
  const rewritten = await answers(drivers.new, [needRewrite.flatMap((corner) => on.new(corner).rewrites)], context);

  const engines = both((side) => drivers[side].dialect.name);
  return corners.map((corner): CornerResult => {
    const { id, group, title } = corner;
    const { rewrites } = on.new(corner);
    const answer = answersTo(corner);
    const unexplained = SIDES.every((side) => 'error' in answer[side] && !on[side](corner).refused);
    const verdict = unexplained ? 'unknown' : alike(answer.old, answer.new, corner) ? 'same' : 'differs';
    const tried = needRewrite.includes(corner) ? rewrites.flatMap((sql) => rewritten.get(sql) ?? []) : [];
    const rewrite = tried.find((candidate) => alike(answer.old, candidate, corner));
    return { id, group, title, verdict, ...answer, rewrite, advice: adviceOn(corner, engines) };
  });
}
