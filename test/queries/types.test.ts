import { describe, expect, it } from 'vitest';
import { duckdb } from '../../src/queries/dialects/duckdb/dialect.ts';
import { spark } from '../../src/queries/dialects/spark/dialect.ts';
import { trino } from '../../src/queries/dialects/trino/dialect.ts';

const integer = (precision, machine = true) => ({ family: 'exact', precision, scale: 0, machine });
const decimal = (precision, scale) => ({ family: 'exact', precision, scale, machine: false });
const timestamp = (precision, zoned = false) => ({ family: 'timestamp', precision, zoned });
const array = (element) => ({ family: 'array', element });
const map = (key, value) => ({ family: 'map', key, value });
const struct = (fields) => ({
  family: 'struct',
  fields: Object.entries(fields).map(([name, type]) => ({ name, type })),
});
const other = (name) => ({ family: 'other', name });
const INT = integer(10);
const TEXT = { family: 'text', padded: false };
const CHAR = { family: 'text', padded: true };
const SINGLE = { family: 'float', single: true };
const DOUBLE = { family: 'float', single: false };
const BINARY = { family: 'binary' };

const STANDARD = {
  smallint: integer(5),
  INTEGER: INT,
  bigint: integer(19),
  'DECIMAL(18, 6)': decimal(18, 6),
  'decimal(9)': decimal(9, 0),
  double: DOUBLE,
  'varchar(20)': TEXT,
  'char(3)': CHAR,
  boolean: { family: 'boolean' },
  date: { family: 'date' },
  // Taken as scale 0, its fractions would not be compared.
  numeric: other('numeric'),
  constructor: other('constructor'),
  '': other(''),
};

const OWN = {
  duckdb: {
    UTINYINT: integer(3),
    UBIGINT: integer(20, false),
    HUGEINT: integer(39, false),
    FLOAT: SINGLE,
    JSON: { ...TEXT, json: true },
    UUID: { ...TEXT, uuid: true },
    "ENUM('a, b', 'c)')": TEXT,
    BLOB: BINARY,
    TIMESTAMP: timestamp(6),
    TIMESTAMP_S: timestamp(0),
    TIMESTAMP_NS: timestamp(9),
    'TIMESTAMP WITH TIME ZONE': timestamp(6, true),
    TIMESTAMPTZ_NS: timestamp(9, true),
    TIME_NS: other('time'),
    'FLOAT[3][]': array(array(SINGLE)),
    'TIMESTAMP_MS[]': array(timestamp(3)),
    'MAP(VARCHAR, DECIMAL(4,1)[])': map(TEXT, array(decimal(4, 1))),
    'STRUCT("a ""b"", c" INTEGER, seen TIMESTAMP WITH TIME ZONE, s STRUCT(x DOUBLE)[])': struct({
      'a "b", c': INT,
      seen: timestamp(6, true),
      s: array(struct({ x: DOUBLE })),
    }),
    string: other('string'),
  },
  trino: {
    tinyint: integer(3),
    real: SINGLE,
    uuid: { ...TEXT, uuid: true },
    varbinary: BINARY,
    json: { ...TEXT, json: true },
    unknown: { ...TEXT, onlyNull: true },
    timestamp: timestamp(3),
    'timestamp with time zone': timestamp(3, true),
    'timestamp(0)': timestamp(0),
    'timestamp(6) with time zone': timestamp(6, true),
    'timestamp(12)': other('timestamp(12)'),
    'array(array(integer))': array(array(INT)),
    'map(varchar(2), decimal(4,1))': map(TEXT, decimal(4, 1)),
    'row(a b integer, a:c double, "q" timestamp(3) with time zone, r row(x double))': struct({
      'a b': INT,
      'a:c': DOUBLE,
      q: timestamp(3, true),
      r: struct({ x: DOUBLE }),
    }),
    hugeint: other('hugeint'),
  },
  spark: {
    byte: integer(3),
    int: INT,
    long: integer(19),
    float: SINGLE,
    string: TEXT,
    'string collate UTF8_LCASE': TEXT,
    binary: BINARY,
    timestamp: timestamp(6),
    timestamp_ntz: timestamp(6),
    variant: { ...TEXT, json: true },
    void: { ...TEXT, onlyNull: true },
    'map<string,array<decimal(4,1)>>': map(TEXT, array(decimal(4, 1))),
    "struct<a b:int,`c``:d`: long NOT NULL,e:float COMMENT 'x, y',s:struct<x:double>>": struct({
      'a b': INT,
      'c`:d': integer(19),
      e: SINGLE,
      s: struct({ x: DOUBLE }),
    }),
    blob: other('blob'),
  },
};

describe.each([duckdb, trino, spark])('$name', (dialect) => {
  it.each(Object.entries({ ...STANDARD, ...OWN[dialect.name] }))('reads %s', (spelling, type) => {
    expect(dialect.parseType(spelling)).toEqual(type);
  });
});
