// A query that fails is an ordinary answer on Athena, with the reason in its status.
import type { QueryExecution, QueryExecutionStatus } from '@aws-sdk/client-athena';
import { Problem } from '../../model/errors.ts';

export const DENIED = /Access ?Denied|not authorized to|Insufficient (Lake Formation )?permission/i;

const TOO_WIDE =
  /^(COMPILER_ERROR|TOO_MANY_ARGUMENTS|QUERY_(TEXT_TOO_LARGE|HAS_TOO_MANY_STAGES|EXCEEDED_COMPILER_LIMIT)|EXCEEDED_\w+_MEMORY_LIMIT|OPTIMIZER_TIMEOUT|PAGE_TOO_LARGE|\W*(ErrorCode: )?INTERNAL_ERROR_QUERY_ENGINE)|exceeded maximum columns|exhausted resources|statement is too large|MethodTooLarge/;

/** These quote the user's data, which could read like any other error. */
const CAUSED_BY_A_VALUE =
  /^(INVALID_(CAST|FUNCTION)_ARGUMENT|NUMERIC_VALUE_OUT_OF_RANGE|COLUMN_NOT_FOUND|TYPE_MISMATCH)/;

// Numbers from Athena's error catalog.
const isOutOfResources = (type: number) => type >= 0 && type <= 8;
const TIMED_OUT = [206, 210];
const RESULT_NOT_WRITTEN = [401, 402];
const NOT_FOUND = [1110, 1301];
const THROTTLED = [1400, 1401, 1403, 1404, 1405, 1406];
const NO_PERMISSION = [1500, 1501];

export const tooWide = (reason: string) =>
  new Problem('too_wide', `The query is too large for Athena: ${reason}. Leave out columns or narrow the rows.`);

export const noPermission = (message: string) =>
  new Problem('connection', `No permission on AWS: ${message} Ask for the IAM policy in docs/warehouses.md.`);

export const notFound = (message: string) =>
  new Problem(
    'no_such_table',
    `${message.replace(/\.? \(.*|\.$/s, '')}. Check the name, \`database\`, \`catalog\` and \`region\`.`,
  );

export function isWorthRerunning({ AthenaError }: QueryExecutionStatus): boolean {
  return AthenaError?.Retryable === true || THROTTLED.includes(AthenaError?.ErrorType ?? -1);
}

export function explainFailure(status: QueryExecutionStatus): Problem {
  const { State, StateChangeReason, AthenaError } = status;
  const reason = StateChangeReason ?? AthenaError?.ErrorMessage ?? 'no reason given';
  const type = AthenaError?.ErrorType ?? -1;

  if (CAUSED_BY_A_VALUE.test(reason)) return new Problem('query', reason);
  if (/bytes scanned limit/i.test(reason)) {
    const advice = "Narrow the rows with --since or `where`, or raise the workgroup's limit.";
    return new Problem('limit', `Athena stopped the query at the workgroup's limit on bytes scanned. ${advice}`);
  }
  if (TIMED_OUT.includes(type) || /^(Query timeout|EXCEEDED_TIME_LIMIT)/i.test(reason)) {
    const advice = 'Narrow the rows with --since or `where`, or ask AWS to raise the DML query timeout.';
    return new Problem('limit', `Athena stopped the query at its time limit. ${advice}`);
  }
  if (State === 'CANCELLED') {
    const advice = "Look at the workgroup's limits and query history, then try again.";
    return new Problem('connection', `The query was cancelled on Athena, not by driftscope (${reason}). ${advice}`);
  }
  if (RESULT_NOT_WRITTEN.includes(type)) {
    return new Problem(
      'connection',
      `Athena could not write the result: ${reason} Check \`output_location\` and its permissions.`,
    );
  }
  if (NO_PERMISSION.includes(type) || DENIED.test(reason)) return noPermission(reason);
  if (isOutOfResources(type) || TOO_WIDE.test(reason)) return tooWide(reason);
  if (NOT_FOUND.includes(type) || /^(TABLE|SCHEMA|CATALOG)_NOT_FOUND/.test(reason)) return notFound(reason);
  if (/^(INVALID_VIEW|VIEW_IS_STALE)/.test(reason)) return new Problem('input', `${reason} Recreate the view.`);
  if (/^HIVE_FILE_NOT_FOUND|NoSuchKey/.test(reason)) {
    return new Problem('changed', `The table's files changed while Athena read them. Try again. (${reason})`);
  }
  if (isWorthRerunning(status)) return new Problem('connection', `Athena kept failing: ${reason} Try again later.`);
  return new Problem('query', reason);
}

/** Refuses answers that could make a comparison wrong. */
export function checkTrustworthy({ EngineVersion, Statistics, WorkGroup = 'primary' }: QueryExecution): void {
  const engine = EngineVersion?.EffectiveEngineVersion;
  if (engine && !/^Athena engine version ([3-9]|\d\d)/.test(engine)) {
    throw new Problem(
      'input',
      `Workgroup ${WorkGroup} runs ${engine}. Set \`workgroup\` to one on Athena engine version 3.`,
    );
  }
  if (Statistics?.ResultReuseInformation?.ReusedPreviousResult) {
    const advice = 'Use a workgroup or endpoint that does not force result reuse.';
    throw new Problem('connection', `Athena answered with a stored result, which may be out of date. ${advice}`);
  }
}
