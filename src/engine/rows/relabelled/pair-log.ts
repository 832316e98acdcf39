// Which old value met which new one under which key. It holds only hashes, and what outgrows memory goes to a file.
import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Halt } from '../../../model/halt.ts';
import type { Side } from '../../../model/sides.ts';
import type { QuerySession } from '../../runner.ts';
import type { Id } from './labels.ts';

const WIDTH = 7;
const PLACES = { old: 0, new: 2, key: 4, rows: 6 };
/** A key hash is cut into two numbers at this many digits from its end. */
const LOW_DIGITS = 9;
/** Each column in a batch has a log. */
const SHARE_OF_A_PAGE = 1 / 16;

/** One entry, good only until the next. */
export class Meeting {
  block: Uint32Array = new Uint32Array();
  at = 0;

  high(side: Side): number {
    return this.#field(side === 'old' ? PLACES.old : PLACES.new);
  }

  low(side: Side): number {
    return this.#field(side === 'old' ? PLACES.old + 1 : PLACES.new + 1);
  }

  get rows(): number {
    return this.#field(PLACES.rows) >>> 1;
  }

  /** The key has other values too, so these two need not be on one row. */
  get varied(): boolean {
    return (this.#field(PLACES.rows) & 1) === 1;
  }

  get keyHash(): string {
    const [high, low] = [this.#field(PLACES.key), String(this.#field(PLACES.key + 1))];
    return high ? `${high}${low.padStart(LOW_DIGITS, '0')}` : low;
  }

  #field(place: number): number {
    return this.block[this.at + place] as number;
  }
}

export class PairLog {
  size = 0;
  readonly #session: QuerySession;
  readonly #block: Uint32Array;
  #filled = 0;
  #file: number | undefined;
  #blocksInFile = 0;

  constructor(session: QuerySession) {
    this.#session = session;
    const entries = Math.ceil((SHARE_OF_A_PAGE * session.limits.pageBytes) / (WIDTH * Uint32Array.BYTES_PER_ELEMENT));
    this.#block = new Uint32Array(entries * WIDTH);
  }

  add(old: Id, next: Id, keyHash: string, rows: number, varied: boolean): void {
    if (this.#filled === this.#block.length) this.#spill();
    const block = this.#block;
    const at = this.#filled;
    block[at + PLACES.old] = old[0];
    block[at + PLACES.old + 1] = old[1];
    block[at + PLACES.new] = next[0];
    block[at + PLACES.new + 1] = next[1];
    block[at + PLACES.key] = Number(keyHash.slice(0, -LOW_DIGITS));
    block[at + PLACES.key + 1] = Number(keyHash.slice(-LOW_DIGITS));
    block[at + PLACES.rows] = 2 * rows + Number(varied);
    this.#filled += WIDTH;
    this.size++;
  }

  async forEach(visit: (meeting: Meeting) => void): Promise<void> {
    const meeting = new Meeting();
    const fromFile = new Uint32Array(this.#file === undefined ? 0 : this.#block.length);
    for (let number = 0; number <= this.#blocksInFile; number++) {
      const inFile = number < this.#blocksInFile;
      if (inFile) readSync(this.#file as number, fromFile, 0, fromFile.byteLength, number * fromFile.byteLength);
      meeting.block = inFile ? fromFile : this.#block.subarray(0, this.#filled);
      for (meeting.at = 0; meeting.at < meeting.block.length; meeting.at += WIDTH) visit(meeting);
      await this.#session.pause();
    }
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }

  #spill(): void {
    try {
      if (this.#file === undefined) {
        const path = join(tmpdir(), `driftscope-${randomUUID()}`);
        this.#file = openSync(path, 'wx+', 0o600);
        // With no name, it is gone however the process ends.
        unlinkSync(path);
      }
      writeFileSync(this.#file, this.#block);
    } catch {
      throw new Halt({ kind: 'no_room', rows: this.size });
    }
    this.#blocksInFile++;
    this.#filled = 0;
  }
}
