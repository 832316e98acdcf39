import type { Problem } from '../../../model/errors.ts';
import type { RawText } from './guess.ts';

/** A kind of cell that gets a note wherever a column of text holds it. */
export type Doubt = {
  /** SQL that is true of such a cell. */
  readonly test: (cell: string) => string;
  readonly note: (columns: string) => string;
};

/** A table's text files as rows of text cells. */
export type TextReader = RawText & {
  /** `from`, over the user's own files rather than copies. */
  readonly publicFrom: string;
  readonly headerless?: boolean;
  /** Columns that are left out if they turn out to be blank. */
  readonly unnamed?: readonly string[];
  /** True of a row that is only layout. */
  readonly blankRow?: string;
  readonly notes?: readonly string[];
  readonly doubts?: readonly Doubt[];
  /** After DuckDB has failed on the text: another way to read it. Throws what is wrong when there is none. */
  readonly recover: (failure: Problem) => Promise<TextReader>;
};
