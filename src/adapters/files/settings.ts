import { type ConnectionOf, FLAG_ONLY, type Settings } from '../settings.ts';

export const settings = {
  path: {
    required: true,
    kind: 'path',
    description: 'One data file, or a folder in which each file or sub-folder is a table. Relative to this file.',
    init: { question: 'Folder in which each file or sub-folder is a table' },
  },
  delimiter: { description: 'What separates the fields of a CSV file. Detected by default.', init: FLAG_ONLY },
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
export type TextFileOptions = Omit<FilesConnection, 'type' | 'path'>;
