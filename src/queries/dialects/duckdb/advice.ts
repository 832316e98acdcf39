import type { Move } from '../../corners/corner.ts';

/** The corners in which DuckDB stands alone. */
export const toDuckdb: Move = {
  new: 'duckdb',
  advice: {
    double_to_decimal:
      "A cast to DECIMAL rounds a DOUBLE's printed digits on Trino and Spark, and its binary value on DuckDB.",
    concat_null:
      "concat with a NULL is NULL on Trino and Spark, while DuckDB's skips it; `a || b` is NULL on all three.",
    array_position: 'For a missing value, array_position gives 0 on Trino and Spark and NULL on DuckDB.',
  },
};
