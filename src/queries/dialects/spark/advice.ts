import type { Move } from '../../corners/corner.ts';

export const fromTrino: Move = {
  old: 'trino',
  new: 'spark',
  advice: {
    date_sub: "Spark's date_sub returns a DATE; use `ts - INTERVAL 7 DAY`.",
    date_add: "Spark's two-argument date_add returns a DATE; use `ts + INTERVAL 7 DAY`.",
    add_months: "Spark's add_months returns a DATE; use `ts + INTERVAL 1 MONTH`.",
    days_between: "Spark's datediff counts midnights and Trino's date_diff whole days; use `timestampdiff(DAY, a, b)`.",
    datediff_order: "Spark's datediff takes the end first and Trino's date_diff the start; use `datediff(end, start)`.",
    months_between: "Spark's months_between returns a fraction; for whole months use `timestampdiff(MONTH, a, b)`.",
    day_of_week: "Spark's dayofweek starts on Sunday and Trino's day_of_week on Monday; use `weekday(d) + 1`.",
    date_trunc_type: "Spark's date_trunc turns a DATE into a TIMESTAMP; use `trunc(d, 'month')`.",
    time_zone: "Trino keeps a timestamp's own zone and Spark shows the session's; use `from_utc_timestamp(ts, zone)`.",
    unix_time: "Spark's unix_timestamp drops the fraction of a second; use `unix_micros(ts) / 1e6`.",
    timestamp_precision:
      "Trino's TIMESTAMP rounds to milliseconds and Spark's keeps microseconds; use `date_trunc('millisecond', ts + INTERVAL 500 MICROSECOND)`.",
    date_format: "Spark's date_format takes Java patterns, in which m is the minute; use `date_format(ts, 'MM')`.",
    integer_division: 'Trino drops the remainder when it divides integers and Spark keeps it; use `a DIV b`.',
    decimal_division:
      "Trino rounds a DECIMAL quotient to its operands' scale and Spark keeps six places; use `round(a / b, 2)`.",
    division_by_zero:
      'Trino divides a DOUBLE by zero into Infinity and Spark fails; `a * power(b, -1)` matches, `try_divide(a, b)` gives NULL.',
    decimal_average:
      "Trino rounds the average of a DECIMAL to the column's scale and Spark does not; use `round(avg(x), scale)`.",
    decimal_to_integer: 'A cast to an integer rounds on Trino and cuts on Spark; use `CAST(round(x) AS INT)`.',
    bare_decimal: 'A bare DECIMAL is (38,0) on Trino, (10,0) on Spark and (18,3) on DuckDB; state precision and scale.',
    varchar_length: 'A cast to VARCHAR(n) cuts the text on Trino and keeps it whole on Spark; use `substr(s, 1, n)`.',
    text_to_boolean: "Spark casts 'yes' and 'no' to BOOLEAN and Trino does not; list the accepted words in a CASE.",
    real_as_text: 'Trino spells every REAL and DOUBLE with an exponent; cast it to a DECIMAL before it becomes text.',
    timestamp_as_text:
      "Spark drops a timestamp's trailing zeros, which changes text and hashes built from it; use `date_format(ts, 'yyyy-MM-dd HH:mm:ss.SSS')`.",
    half_to_integer:
      'A DOUBLE cast to an integer rounds half up on Trino and is cut on Spark; use `CAST(round(x) AS INT)`.',
    round_double: "Spark rounds a DOUBLE's printed digits and Trino its binary value; use `round(x * 100) / 100`.",
    logarithm: "Spark's one-argument log is the natural logarithm; use `log10(x)`.",
    regexp_no_match:
      "Spark's regexp_extract gives '' where Trino's gives NULL; use `nullif(regexp_extract(s, p, 1), '')`.",
    greatest_null:
      "Spark's greatest skips NULLs and Trino's returns NULL; use `CASE WHEN a IS NOT NULL AND b IS NOT NULL THEN greatest(a, b) END`.",
    least_null:
      "Spark's least skips NULLs and Trino's returns NULL; use `CASE WHEN a IS NOT NULL AND b IS NOT NULL THEN least(a, b) END`.",
    split_part_past_end:
      "Past the last part, Spark's split_part gives '' and Trino's NULL; use `get(split(s, ','), n - 1)`.",
    null_order:
      'Spark sorts NULLs first and Trino last, so row_number may pick another row; use `ORDER BY x NULLS LAST`.',
    substr_zero: "From position 0, Trino's substr gives '' and Spark's starts at 1; count from 1.",
    split_pattern: "Spark's split takes a regular expression and Trino's plain text; use `split(s, '[.]')`.",
    backslash:
      "Spark reads a backslash in a literal as an escape, which breaks patterns; use a raw literal, `r'\\d+'`.",
    trim_tab:
      "Trino's trim removes all white space and Spark's only spaces; use `regexp_replace(s, r'^\\s+|\\s+$', '')`.",
    regexp_group: "Spark's regexp_extract returns group 1 and Trino's the whole match; use `regexp_extract(s, p, 0)`.",
    hash_case: "Trino's to_hex writes capitals and Spark's md5 and sha2 do not; use `upper(md5(s))`.",
    array_index: "Spark's brackets count from 0 and Trino's from 1; use `element_at(a, 1)`.",
    array_past_end:
      "Past the end of an array, Spark's element_at fails and Trino's gives NULL; use `try_element_at(a, n)`.",
    array_agg_null: "Spark's array_agg and collect_list drop NULLs; to keep them use `array_agg(struct(x)).x`.",
  },
};
