import type { Driver } from '../engine/driver.ts';
import type { Problem } from '../model/errors.ts';
import type { Side } from '../model/sides.ts';
import type { Settings } from './settings.ts';

/** All that the product knows of one `type` of connection. Every command loads this, so `open` imports the driver. */
export interface Adapter<Connection extends { readonly type: string }> {
  readonly type: Connection['type'];
  readonly settings: Settings;
  /** Nothing is contacted until the driver is first used. `memoryLimit` is the bytes that an embedded engine may use. */
  open(connection: Connection, memoryLimit?: number): Promise<Driver>;
  /** Where a table with a bare name is looked for. Absent if there are no schemas. */
  home?(connection: Connection): Home;
  /** Other types whose catalog is often one of its own, under another name. */
  readonly mayMount?: readonly string[];
  /** Environment variables that can point the same settings at another place. */
  readonly placeVariables?: readonly string[];
  /** If its secret says which account is read: the other settings that say where a table is, beside `home`. */
  readonly placeBesideSecret?: readonly string[];
  /** Packages that the build leaves out of the bundle. */
  readonly externalPackages: readonly string[];
  readonly init: {
    readonly label: string;
    readonly hint?: string;
    /** The side for which it is offered first. */
    readonly usualSide?: Side;
    /** Completes "Secrets come from …". */
    readonly secretsFrom?: string;
  };
  readonly dbt?: {
    /** dbt's names for this engine in a manifest. Only the first is read from profiles.yml. */
    readonly types: readonly [string, ...string[]];
    /** The name of the dialect that its models are written in. */
    readonly dialect: string;
    /** The SQL parser's name for that dialect. */
    readonly grammar: string;
    connection(target: DbtTarget): Connection;
    /** The `incremental_strategy` of a model that sets none, if `unique_key` may repeat under it. */
    readonly defaultStrategy?: string;
    /** One connection can read a model whose `database` is another catalog. */
    readonly crossesCatalogs?: boolean;
    /** In a model's SQL, `\'` does not end a string. */
    readonly backslashEscapes?: boolean;
    /** The ids of the rare corners that are hazards in a project on this engine. */
    readonly rareHazards?: readonly string[];
  };
}

/** Two connections of one type may see the same schemas if their `catalog` is the same. It is empty if the server chooses. */
export type Home = { readonly catalog: string; readonly schema: string };

/** Whose the secret's own variable is, going by other variables: their values, by the names of a target's settings. */
export type PairedWith = Readonly<Record<string, string | undefined>>;

/** One target of profiles.yml. Text comes with `${…}` in place of each `env_var`. */
export interface DbtTarget {
  readonly projectFolder: string;
  has(name: string): boolean;
  /** Whether it comes to nothing with the variables that are set here. */
  isEmptyNow(name: string): boolean;
  /** The first of these names that is set. */
  text(...names: string[]): string | undefined;
  /** The same, from a setting that is a map. */
  textIn(map: string, name: string): string | undefined;
  required(name: string): string;
  /** The variable that holds a secret. If the secret itself is written there, it is a `keptSecret`. */
  secret(name: string, variable: string, pairedWith?: PairedWith): string | undefined;
  /** Nothing for init to copy. Its value is read when connecting, unless `variable` is set. */
  keptSecret(name: string, variable: string): string | undefined;
  /** Tells the user that a setting was not copied. */
  noteIfSet(name: string, advice: string): void;
  refuse(reason: string): Problem;
}
