/** Why `compare` and `run` end with status 2 when no table had a row. */
export const NO_ROWS = 'driftscope: There were no rows to compare, which is no pass. Check the dates and filters.';
