// For SQL that comes with no connection to say whose it is, as a dbt model's does.
import { STANDARD_SYNTAX, type Syntax } from '../written/tokens.ts';
import { syntax as duckdb } from './duckdb/syntax.ts';
import { syntax as spark } from './spark/syntax.ts';

/** On which `\'` does not end a string. */
export const ESCAPING_SYNTAX: Syntax = spark;

export const SYNTAXES: readonly Syntax[] = [STANDARD_SYNTAX, spark, duckdb];
