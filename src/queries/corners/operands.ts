// The values that corners work on, shared with each dialect's own spellings so that both sides are asked the same.

export const TS = "TIMESTAMP '2026-02-15 14:32:01'";
export const LATE = "TIMESTAMP '2026-02-14 23:00:00'";
export const EARLY = "TIMESTAMP '2026-02-15 01:00:00'";
export const JANUARY = "DATE '2026-01-15'";
export const MARCH = "DATE '2026-03-01'";
export const SUNDAY = "DATE '2026-02-15'";
export const FRACTION = "TIMESTAMP '2026-02-15 14:32:01.750'";
export const MICROS = "'2026-02-15 14:32:01.123789'";
export const ZONED = "'2026-02-15 14:32:01+02:00'";
export const DECIMAL = "CAST('2.7' AS DECIMAL(2,1))";
export const ONE = 'CAST(1 AS DECIMAL(10,2))';
export const TWO_DECIMALS = ['CAST(1 AS DECIMAL(5,0))', 'CAST(2 AS DECIMAL(5,0))'];
export const STAMP = "TIMESTAMP '2026-02-15 14:32:01.120'";
export const NULL = 'CAST(NULL AS INTEGER)';
export const WITH_NULL = ['1', NULL];
export const TABBED = "'a' || chr(9)";
