import type { Side } from '../model/sides.ts';
import { type ColumnType, isNumber, type NumberType } from './column-type.ts';
import type { Dialect } from './dialect.ts';
import type { Column } from './scan.ts';
import { numberLiteral } from './sql.ts';
import { plainValue } from './values.ts';

/**
 * `column >= moment` or `column < moment`, with the column bare so that the engine can prune partitions. `moment` is
 * `YYYY-MM-DD hh:mm:ss[.f]` in UTC. A day stands for its midnight, whether it is a DATE, text or a number like 20260131.
 */
export function timeBound(column: string, type: ColumnType, operator: '>=' | '<', moment: string): string | undefined {
  const day = moment.slice(0, 10);
  const midnight = /^[ 0:.]*$/.test(moment.slice(10));
  const dayOperator = midnight ? operator : { '>=': '>', '<': '<=' }[operator];
  switch (type.family) {
    case 'timestamp':
      return `${column} ${operator} ${timestampLiteral(moment, type.zoned)}`;
    case 'date':
      return `${column} ${dayOperator} DATE '${day}'`;
    case 'text':
      return `${column} ${operator} '${midnight ? day : moment}'`;
    case 'exact':
      return `${column} ${dayOperator} ${day.replaceAll('-', '')}`;
    default:
      return undefined;
  }
}

function timestampLiteral(moment: string, zoned: boolean): string {
  return `TIMESTAMP '${moment}${zoned ? ' UTC' : ''}'`;
}

const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const MOMENT = /^\d{4}-\d\d-\d\d( \d\d:\d\d(:\d\d(\.\d+)?)?)?$/;

function numberEquals(column: string, type: NumberType, value: string): string | undefined {
  if (!NUMBER.test(value)) return undefined;
  if (type.family === 'exact' && !/e/i.test(value)) return `${column} = ${value}`;
  return `${column} = ${type.family === 'float' && type.single ? `CAST('${value}' AS REAL)` : numberLiteral(value, { family: 'float', single: false })}`;
}

/** The rows whose value is shown as `value`; `undefined` if the column's type has no such value. */
export function equals(dialect: Dialect, side: Side, column: Column, value: string | null): string | undefined {
  const { rule } = column;
  const stored = column.sql[side];
  if (value === null) return `${stored} IS NULL`;
  switch (rule.kind) {
    case 'number':
    case 'time': {
      const type = rule.types[side];
      if (isNumber(type)) return numberEquals(stored, type, value);
      if (!MOMENT.test(value)) return undefined;
      const moment = value + '0000-00-00 00:00:00'.slice(value.length);
      return type.family === 'date' && value.length === 10
        ? `${stored} = DATE '${value}'`
        : `${stored} = ${timestampLiteral(moment, type.family === 'timestamp' && type.zoned)}`;
    }
    case 'boolean':
      return /^(true|false)$/i.test(value) ? `${stored} = ${value.toUpperCase()}` : undefined;
    case 'text':
      return `${plainValue({ dialect, side }, rule, stored)} = ${dialect.string(value)}`;
    default:
      return undefined;
  }
}
