import { type DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import pLimit from 'p-limit';
import type { MemoryLimits } from './memory.ts';
import { Scratch } from './scratch.ts';

export const IN_MEMORY = ':memory:';

const SETTINGS = {
  autoinstall_known_extensions: 'false',
  autoload_known_extensions: 'false',
  preserve_insertion_order: 'false',
  enable_external_file_cache: 'false',
};

/** Set once it is open. The cores are the limit, so reading ahead only costs time and memory. */
const LATER_SETTINGS = [
  "TimeZone = 'UTC'",
  "Calendar = 'gregorian'",
  'disable_parquet_prefetching = true',
  'read_ahead_depth = 0',
];

const instances = new Map<string, Instance>();

async function shareMemory(): Promise<void> {
  const share = (each: Instance) => Math.floor(each.memoryLimit / Math.min(instances.size, 2));
  // An instance that is too busy to shrink keeps its limit.
  await Promise.allSettled([...instances.values()].map((each) => each.configure(`memory_limit = '${share(each)}B'`)));
}

/**
 * One DuckDB for all files, and one for each database. Databases are not attached to a common instance: a view may
 * name its own catalog, as dbt's do, and would then read the other side when both files have the same name.
 */
export class Instance {
  readonly scratch = new Scratch();
  readonly #limits: MemoryLimits;
  #widened: Promise<void> | undefined;
  readonly #key: string;
  readonly #opened: Promise<DuckDBInstance>;
  readonly #ready: Promise<unknown>;
  /** Other instances change its settings too, and closing it under one of their connections crashes the process. */
  readonly #inOrder = pLimit(1);
  #users = 0;

  /** `identity` tells a database from one that has since replaced it at the same path. */
  static acquire(path: string, identity: string, limits: MemoryLimits): Instance {
    const key = `${limits.usual} ${limits.most} ${identity}`;
    const instance = instances.get(key) ?? new Instance(path, key, limits);
    instance.#users++;
    return instance;
  }

  private constructor(path: string, key: string, limits: MemoryLimits) {
    const settings = { ...SETTINGS, memory_limit: `${limits.usual}B`, temp_directory: `${this.scratch.path}/spill` };
    this.#limits = limits;
    this.#key = key;
    this.#opened = DuckDBInstance.create(
      path,
      path === IN_MEMORY ? settings : { ...settings, access_mode: 'READ_ONLY' },
    );
    instances.set(key, this);
    const shared = instances.size > 1 ? shareMemory() : undefined;
    this.#ready = Promise.all([this.configure(...LATER_SETTINGS), shared]);
    // Whoever connects reports the failure; the next to ask tries afresh.
    this.#ready.catch(() => this.#forget());
  }

  get memoryLimit(): number {
    return this.#widened ? this.#limits.most : this.#limits.usual;
  }

  get canWiden(): boolean {
    return this.memoryLimit < this.#limits.most;
  }

  /** Gives it the most memory that it may have, from now on. */
  widen(): Promise<void> {
    this.#widened ??= this.#ready.then(shareMemory);
    return this.#widened;
  }

  configure(...settings: string[]): Promise<void> {
    return this.#inOrder(async () => {
      const connection = await (await this.#opened).connect();
      try {
        await connection.run(settings.map((setting) => `SET GLOBAL ${setting};`).join(''));
      } finally {
        connection.closeSync();
      }
    });
  }

  /** Each thread holds its own pages of every column, so one thread needs the least memory. */
  async onOneThread<T>(work: () => Promise<T>): Promise<T> {
    await this.configure('threads = 1');
    try {
      return await work();
    } finally {
      await this.configure('threads = DEFAULT');
    }
  }

  async connect(): Promise<DuckDBConnection> {
    await this.#ready;
    return (await this.#opened).connect();
  }

  async release(): Promise<void> {
    if (--this.#users > 0) return;
    this.#forget();
    const opened = await this.#opened.catch(() => undefined);
    await this.#inOrder(() => opened?.closeSync());
    this.scratch.remove();
    await shareMemory();
  }

  #forget(): void {
    if (instances.get(this.#key) === this) instances.delete(this.#key);
  }
}
