import { Problem } from '../../../model/errors.ts';
import { sameName } from '../../../model/names.ts';
import type { Side } from '../../../model/sides.ts';
import type { TableSpec } from '../../../model/spec.ts';
import type { Dialect } from '../../../queries/dialect.ts';
import { withColumn } from '../../../queries/snapshot.ts';
import type { SourceColumn, TableSource } from '../../driver.ts';

/** One side of a snapshot while it is reshaped. Columns are found by their names in the config. */
export class SideColumns {
  source: TableSource;
  readonly side: Side;
  readonly dialect: Dialect;
  readonly #settings: TableSpec['columns'];

  constructor(source: TableSource, side: Side, dialect: Dialect, { columns }: TableSpec) {
    this.source = source;
    this.side = side;
    this.dialect = dialect;
    this.#settings = columns;
  }

  find(name: string): SourceColumn | undefined {
    return this.source.columns.find((column) => sameName(column.name, this.#setting(name)?.names?.[this.side] ?? name));
  }

  sqlOf(name: string): string {
    const [written, column] = [this.#setting(name)?.sql?.[this.side], this.find(name)];
    if (written) return `(${written}\n)`;
    if (column) return column.sql ?? this.dialect.identifier(column.name);
    throw new Problem(
      'input',
      `The ${this.side} side has no column ${name}, so the snapshot's history cannot be compared. Give its name there under "columns", or set snapshot_rows: current.`,
    );
  }

  /** Replaces the column of that name, or adds one. */
  put(name: string, sql: string, type = this.find(name)?.type ?? ''): void {
    const [{ columns }, earlier] = [this.source, this.find(name)];
    const column = { name: earlier?.name ?? name, type, sql, blank: type === earlier?.type && earlier.blank };
    this.source = {
      ...this.source,
      columns: earlier ? columns.with(columns.indexOf(earlier), column) : [...columns, column],
    };
  }

  putWindow(name: string, sql: string, type: string): void {
    const { relation, publicRelation } = this.source;
    const quoted = this.dialect.identifier(name);
    const widened = (from: string) => withColumn(from, sql, quoted);
    this.source = {
      ...this.source,
      relation: widened(relation),
      publicRelation: publicRelation && widened(publicRelation),
    };
    this.put(name, quoted, type);
  }

  /** The manifest describes the new side. The old one may still use dbt's usual name. */
  adopt(usual: string, name: string | undefined): void {
    const column = this.find(usual);
    if (name === undefined || !column || this.find(name)) return;
    const renamed = { ...column, name, sql: this.sqlOf(usual) };
    this.source = { ...this.source, columns: this.source.columns.map((each) => (each === column ? renamed : each)) };
  }

  #setting(name: string) {
    return Object.entries(this.#settings ?? {}).find(([each]) => sameName(each, name))?.[1];
  }
}
