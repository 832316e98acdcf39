/** An integer or a decimal. `machine` marks the integer types that fit in a BIGINT. */
export type ExactType = {
  readonly family: 'exact';
  readonly precision: number;
  readonly scale: number;
  readonly machine: boolean;
};
export type NumberType = ExactType | { readonly family: 'float'; readonly single: boolean };
export type TimeType =
  { readonly family: 'date' } | { readonly family: 'timestamp'; readonly precision: number; readonly zoned: boolean };

export type TextType = {
  readonly family: 'text';
  readonly padded: boolean;
  /** It is declared to hold JSON, UUIDs, or nothing but NULL. */
  readonly json?: boolean;
  readonly uuid?: boolean;
  readonly onlyNull?: boolean;
};

export const PLAIN_TEXT: TextType = { family: 'text', padded: false };

export type ColumnType =
  | NumberType
  | TimeType
  | TextType
  | { readonly family: 'boolean' | 'binary' }
  | { readonly family: 'array'; readonly element: ColumnType }
  | { readonly family: 'map'; readonly key: ColumnType; readonly value: ColumnType }
  | { readonly family: 'struct'; readonly fields: readonly { readonly name: string; readonly type: ColumnType }[] }
  | { readonly family: 'other'; readonly name: string };

export const isNumber = (type: ColumnType): type is NumberType => type.family === 'exact' || type.family === 'float';
export const isTime = (type: ColumnType): type is TimeType => type.family === 'date' || type.family === 'timestamp';
export const isInteger = (type: ColumnType): boolean => type.family === 'exact' && type.scale === 0;

/** Whether the type, or any part of a nested one, passes the test. */
export function someType(type: ColumnType, test: (type: ColumnType) => boolean): boolean {
  if (test(type)) return true;
  if (type.family === 'array') return someType(type.element, test);
  if (type.family === 'map') return someType(type.key, test) || someType(type.value, test);
  return type.family === 'struct' && type.fields.some((field) => someType(field.type, test));
}

/** The ticks that stand for an infinite timestamp and date, on the engines that have them. */
export const INFINITE_TICKS = { timestamp: 9_000_000_000_000_000_000n, date: 2_147_483_647n };

export function ticksPerDay(type: TimeType): bigint {
  return type.family === 'date' ? 1n : 86_400n * 10n ** BigInt(type.precision);
}
