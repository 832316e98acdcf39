// The columns of a file of differences, and how a difference fills them.
import type { DifferenceLine, Subject } from '../model/drill.ts';
import { sameName } from '../model/names.ts';
import type { Cell } from '../reports/csv.ts';

export type FileColumn = { readonly name: string; readonly type: 'text' | 'count' };
export type KeyedTable = { readonly name: string; readonly key: readonly string[] };

const text = (name: string): FileColumn => ({ name, type: 'text' });
const count = (name: string): FileColumn => ({ name, type: 'count' });

/** Key columns keep their names, so one of ours that clashes takes an underscore. */
function beside(keys: readonly string[]): (column: FileColumn) => FileColumn {
  const free = (name: string): string => (keys.some((key) => sameName(key, name)) ? free(`_${name}`) : name);
  return (column) => ({ ...column, name: free(column.name) });
}

/** Every table's key columns, with those of one name shared, and where each table's stand among them. */
function sharedKeys(tables: readonly KeyedTable[]): { names: string[]; places: Map<string, number[]> } {
  const names: string[] = [];
  const places = new Map<string, number[]>();
  for (const table of tables) {
    const own: number[] = [];
    for (const column of table.key) {
      const found = names.findIndex((name, at) => sameName(name, column) && !own.includes(at));
      own.push(found < 0 ? names.push(column) - 1 : found);
    }
    places.set(table.name, own);
  }
  return { names, places };
}

/** For `compare --rows`: every kind of difference, of one table or several. */
export function allDifferences(tables: readonly KeyedTable[]) {
  const keys = sharedKeys(tables);
  const lead = tables.length > 1 ? [text('table')] : [];
  const rest = [text('kind'), text('column'), text('old'), text('new'), count('old_rows'), count('new_rows')];
  const ours = beside(keys.names);
  return {
    columns: [...lead.map(ours), ...keys.names.map(text), ...rest.map(ours)],
    cells(table: string, line: DifferenceLine): Cell[] {
      const cells: Cell[] = new Array(lead.length + keys.names.length).fill(undefined).fill(table, 0, lead.length);
      keys.places.get(table)?.forEach((place, index) => {
        cells[lead.length + place] = line.key[index];
      });
      if (line.kind === 'value') cells.push(line.kind, line.column, line.old, line.new);
      else cells.push(line.kind, undefined, undefined, undefined);
      cells.push(String(line.copies.old), String(line.copies.new));
      return cells;
    },
  };
}

export type SubjectRow = Pick<DifferenceLine, 'key' | 'copies'> & Partial<Record<'old' | 'new' | 'gap', Cell>>;

/** For the explorer: the rows of one column, or of one kind of key difference. */
export function oneSubject(key: readonly string[], subject: Subject) {
  const values = 'column' in subject ? [`${subject.column} (old)`, `${subject.column} (new)`, 'gap'].map(text) : [];
  return {
    columns: [...key.map(text), ...[...values, count('rows (old)'), count('rows (new)')].map(beside(key))],
    cells: (row: SubjectRow): Cell[] => [
      ...row.key,
      ...('column' in subject ? [row.old, row.new, row.gap] : []),
      String(row.copies.old),
      String(row.copies.new),
    ],
  };
}
