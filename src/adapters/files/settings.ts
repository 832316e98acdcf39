import { type ConnectionOf, FLAG_ONLY, type Settings } from '../settings.ts';

export const ESCAPES = ['doubled', 'backslash'] as const;

export const settings = {
  path: {
    required: true,
    kind: 'path',
    description: 'One data file, or a folder in which each file or sub-folder is a table. Relative to this file.',
    init: { question: 'Folder in which each file or sub-folder is a table' },
  },
  functions: {
    kind: 'path',
    description: "A file of CREATE MACRO statements, for this side's queries. Relative to this file.",
  },
  delimiter: {
    description: 'What separates the fields of a CSV file: a character, tab or ctrl-a. Detected by default.',
    init: FLAG_ONLY,
  },
  null: {
    description: 'The unquoted cell that stands for NULL in a CSV file, such as \\N. An empty cell by default.',
    value: (is) => is.textOrEmpty,
    init: FLAG_ONLY,
  },
  escape: {
    description: 'How a CSV file escapes characters, where it does not show: by doubled quotes or with a backslash.',
    value: (is) => is.oneOf(ESCAPES),
    init: FLAG_ONLY,
  },
  quotes: {
    description: "Whether a CSV file puts cells in quotes. Athena's and Hive's text files do not.",
    value: (is) => is.boolean,
  },
  decimal_separator: {
    description: 'The decimal mark in a CSV file.',
    value: (is) => is.oneOf(['.', ',']),
    init: FLAG_ONLY,
  },
  date_format: { description: 'How text files write dates, such as %d/%m/%Y.', init: FLAG_ONLY },
  encoding: { description: 'The encoding of text files. UTF-8 by default.', init: FLAG_ONLY },
  // Unset, a CSV file must start with its column names, and a line that reads as data is refused.
  header: { description: "Whether a CSV file's first line holds the column names.", value: (is) => is.boolean },
} satisfies Settings;

export type FilesConnection = ConnectionOf<'files', typeof settings>;
export type TextFileOptions = Omit<FilesConnection, 'type' | 'path' | 'functions'>;
