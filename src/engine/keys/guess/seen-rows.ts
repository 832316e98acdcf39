/** Rows read from one side by one statement, each cell reduced to a number. A repeat here is a repeat in the table. */
export class SeenRows {
  readonly count: number;
  readonly #cells: Int32Array[];
  readonly #distinct: number[];
  readonly #hashes: readonly number[];

  /** `hashes` runs row after row. */
  constructor(hashes: readonly number[], width: number) {
    this.count = hashes.length / width;
    this.#hashes = hashes;
    this.#distinct = [];
    this.#cells = Array.from({ length: width }, (_, column) => {
      const codes = new Map<number, number>();
      const cells = new Int32Array(this.count);
      for (let row = 0; row < this.count; row++) {
        const hash = hashes[row * width + column] as number;
        const code = codes.get(hash) ?? codes.size;
        if (code === codes.size) codes.set(hash, code);
        cells[row] = code;
      }
      this.#distinct.push(codes.size);
      return cells;
    });
  }

  distinctIn(column: number): number {
    return this.#distinct[column] ?? 0;
  }

  /** For each row, a text that is the same on either side when its values in these columns are. */
  valuesIn(columns: readonly number[]): string[] {
    const width = this.#cells.length;
    return Array.from({ length: this.count }, (_, row) =>
      columns.map((column) => this.#hashes[row * width + column]).join(),
    );
  }

  /** The rows that these and `other` both have, going by some columns, and for each column how many of them differ. */
  pairedWith(other: SeenRows, by: readonly number[]): { readonly rows: number; readonly differing: number[] } {
    const width = this.#cells.length;
    const cell = (rows: SeenRows, row: number, column: number) => rows.#hashes[row * width + column];
    const rowOf = new Map(other.valuesIn(by).map((key, row) => [key, row]));
    const pairs = this.valuesIn(by)
      .map((key, row) => [row, rowOf.get(key) ?? -1] as const)
      .filter(([, twin]) => twin >= 0);
    const differing = this.#cells.map(
      (_, column) => pairs.filter(([row, twin]) => cell(this, row, column) !== cell(other, twin, column)).length,
    );
    return { rows: pairs.length, differing };
  }

  /** Rows that repeat an earlier one in these columns. Stops counting past `enough`. */
  repeats(columns: readonly number[], enough: number): number {
    const most = columns.reduce((product, column) => product * this.distinctIn(column), 1);
    if (columns.length === 1 || this.count - most > enough) return Math.max(0, this.count - most);
    const cells = columns.map((column) => this.#cells[column] as Int32Array);
    const size = 2 ** Math.ceil(Math.log2(2 * this.count + 2));
    const slots = new Int32Array(size);
    let repeats = 0;
    for (let row = 0; row < this.count && repeats <= enough; row++) {
      let mixed = 0;
      for (const column of cells) mixed = Math.imul(mixed ^ (mixed >>> 15) ^ (column[row] as number), 0x9e3779b1) + 1;
      let slot = (mixed ^ (mixed >>> 16)) & (size - 1);
      const sameAs = (other: number) => cells.every((column) => column[other] === column[row]);
      while (slots[slot] && !sameAs((slots[slot] as number) - 1)) slot = (slot + 1) & (size - 1);
      if (slots[slot]) repeats++;
      else slots[slot] = row + 1;
    }
    return repeats;
  }
}
