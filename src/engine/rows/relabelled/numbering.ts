/** Numbers pairs of 32-bit integers from 0 up, in a fraction of a Map's memory. Each has `fields` integers to fill. */
export class Numbering {
  size = 0;
  readonly #width: number;
  #entries: Uint32Array;
  /** An entry's number plus one, or 0. At most half are taken. */
  #slots = new Uint32Array(16);

  constructor(fields: number) {
    this.#width = 2 + fields;
    this.#entries = new Uint32Array(8 * this.#width);
  }

  /** -1 if it was never added. */
  find(first: number, second: number): number {
    return (this.#slots[this.#slotOf(first, second)] as number) - 1;
  }

  add(first: number, second: number): number {
    const known = this.find(first, second);
    if (known !== -1) return known;
    if (2 * this.size === this.#slots.length) this.#grow();
    this.#entries[this.size * this.#width] = first;
    this.#entries[this.size * this.#width + 1] = second;
    this.#slots[this.#slotOf(first, second)] = ++this.size;
    return this.size - 1;
  }

  /** One of the two integers that were numbered. */
  part(number: number, which: 0 | 1): number {
    return this.#entries[number * this.#width + which] as number;
  }

  get(number: number, field: number): number {
    return this.#entries[number * this.#width + 2 + field] as number;
  }

  set(number: number, field: number, value: number): void {
    this.#entries[number * this.#width + 2 + field] = value;
  }

  increase(number: number, field: number, by: number): void {
    this.set(number, field, this.get(number, field) + by);
  }

  #slotOf(first: number, second: number): number {
    const mask = this.#slots.length - 1;
    const mixed = Math.imul(Math.imul(first, 0x9e3779b1) + second, 0x85ebca6b);
    for (let slot = (mixed ^ (mixed >>> 15)) & mask; ; slot = (slot + 1) & mask) {
      const number = (this.#slots[slot] as number) - 1;
      if (number === -1 || (this.part(number, 0) === first && this.part(number, 1) === second)) return slot;
    }
  }

  #grow(): void {
    const entries = new Uint32Array(2 * this.#entries.length);
    entries.set(this.#entries);
    this.#entries = entries;
    this.#slots = new Uint32Array(2 * this.#slots.length);
    for (let number = 0; number < this.size; number++) {
      this.#slots[this.#slotOf(this.part(number, 0), this.part(number, 1))] = number + 1;
    }
  }
}
