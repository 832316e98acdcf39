import { messageOf } from '../../model/errors.ts';
import type { Failure, TableFacts } from '../../model/facts.ts';
import { wordColumn } from './column.ts';
import { wordError } from './halt.ts';
import { listed } from './lists.ts';

export const HIDDEN_MESSAGE = 'The message may quote a value: run without --mask to see it.';

const NAMED_COLUMNS = 3;

function reason(failure: Failure, { columns }: TableFacts): string {
  switch (failure.kind) {
    case 'cancelled':
      return 'Cancelled.';
    case 'timeout':
      return `Not finished within ${failure.seconds} s.`;
    case 'error':
      return messageOf(wordError(failure.error));
    case 'hidden':
      return `It did not finish. ${HIDDEN_MESSAGE}`;
    case 'not_compared': {
      const first = columns.find(({ verdict }) => verdict === 'not_compared');
      return first ? `Column ${first.name} was not compared. ${wordColumn(first).explanation}` : 'It did not finish.';
    }
  }
}

/** Why a table has no verdict, and what is left. */
export function wordFailure(table: TableFacts): string | undefined {
  const { failure, unsettled } = table;
  const why = failure && reason(failure, table);
  if (why === undefined || unsettled.length === 0) return why;
  // An engine's own message may end without a full stop.
  return `${why.trimEnd().replace(/(?<![.?!])$/, '.')} Still to be settled: ${listed(unsettled, NAMED_COLUMNS)}.`;
}
