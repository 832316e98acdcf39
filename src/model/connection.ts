// One side of an environment, spelled as in driftscope.yml, with `${…}` filled in and paths made absolute.

export type TextFileOptions = {
  readonly delimiter?: string;
  readonly decimal_separator?: '.' | ',';
  /** A strptime pattern such as `%d/%m/%Y`. */
  readonly date_format?: string;
  readonly encoding?: string;
  /** Whether a CSV file starts with its column names. Unset, it must, and a line that reads as data is refused. */
  readonly header?: boolean;
};

/** `path` is one data file, or a folder in which each file or sub-folder is a table. */
export type FilesConnection = TextFileOptions & { readonly type: 'files'; readonly path: string };

export type DuckdbConnection = { readonly type: 'duckdb'; readonly path: string; readonly schema?: string };

export type AthenaConnection = {
  readonly type: 'athena';
  readonly database: string;
  readonly region?: string;
  readonly profile?: string;
  readonly workgroup?: string;
  readonly catalog?: string;
  readonly output_location?: string;
  readonly endpoint?: string;
  readonly max_concurrent_queries?: number;
  readonly usd_per_tb?: number;
};

/** `host`, `http_path`, `token`, `client_id` and `client_secret` fall back on the `DATABRICKS_*` variables. */
export type DatabricksConnection = {
  readonly type: 'databricks';
  readonly schema: string;
  readonly catalog?: string;
  /** May carry `https://` and a port. */
  readonly host?: string;
  readonly http_path?: string;
  readonly auth?: 'token' | 'oauth-m2m' | 'browser';
  readonly token?: string;
  readonly client_id?: string;
  readonly client_secret?: string;
  readonly ca_file?: string;
  readonly max_concurrent_queries?: number;
};

export type Connection = FilesConnection | DuckdbConnection | AthenaConnection | DatabricksConnection;
