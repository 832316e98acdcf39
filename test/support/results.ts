// Results built by hand, for testing what shows them.
import type { ColumnResult, KeyResult, Report, TableResult } from '../../src/model/result.ts';

export function columnResult(name: string, rest: Partial<ColumnResult> = {}): ColumnResult {
  const side = { sum: '5000.00', trimmed_sum: '4990.00', median: '4.50', min: '0.10', max: '9.90', nulls: 0 };
  return {
    name,
    verdict: 'equal',
    explanation: 'Every shared row agrees.',
    types: { old: 'DOUBLE', new: 'DOUBLE' },
    notes: [],
    differing_rows: 0,
    estimated: false,
    old: side,
    new: side,
    examples: [],
    causes: [],
    segments: [],
    ...rest,
  };
}

export function keyResult(rest: Partial<KeyResult> = {}): KeyResult {
  return {
    columns: ['id'],
    source: 'pinned',
    matched: 1000,
    only_old: 0,
    only_new: 0,
    duplicates_old: 0,
    duplicates_new: 0,
    null_keys: { old: 0, new: 0 },
    uneven: false,
    estimated: false,
    findings: {},
    ...rest,
  };
}

export function tableResult(name: string, rest: Partial<TableResult> = {}): TableResult {
  const side = { queries: 2, rows_fetched: 3, pages: 2, bytes_scanned: 0 };
  return {
    name,
    status: 'PASS',
    rows: { old: 1000, new: 1000 },
    key: keyResult(),
    columns: [columnResult('id'), columnResult('amount', { verdict: 'rounding' })],
    causes: [],
    notes: [],
    filters: [],
    cost: { queries: 4, rows_fetched: 6, pages: 4, bytes_scanned: 0, usd: 0, old: side, new: side },
    seconds: 0.25,
    ...rest,
  };
}

export function reportOf(...tables: TableResult[]): Report {
  const sides = { old: 'athena analytics', new: 'databricks main.analytics' };
  return { version: 1, started_at: '2026-02-09T06:00:00.000Z', environment: 'prod', sides, tables };
}

export function driftingColumn(name: string, rest: Partial<ColumnResult> = {}) {
  const quantiles = (factor: number) => Array.from({ length: 41 }, (_, step) => factor * (10 + step + step ** 2 / 20));
  const side = { min: '10.00', nulls: 0 };
  return columnResult(name, {
    verdict: 'systemic',
    explanation: 'The trimmed sum differs, so this is not a few outliers.',
    differing_rows: 29_700,
    estimated: true,
    old: {
      ...side,
      sum: '1000.00',
      trimmed_sum: '990.00',
      median: '≈50',
      approximate: ['median'],
      max: '130.00',
      quantiles: quantiles(1),
    },
    new: {
      ...side,
      sum: '1021.00',
      trimmed_sum: '1010.00',
      median: '≈60',
      approximate: ['median'],
      max: '156.00',
      quantiles: quantiles(1.2),
    },
    sum_gap: 0.021,
    trimmed_gap: 0.02,
    examples: [{ key: ['17'], old: '10.00', new: '12.00' }],
    causes: [
      {
        kind: 'constant_factor',
        share: 1,
        evidence: '100% of differing values are the old value times 1.2.',
        advice: 'Look for `* 1.2`.',
        sampled: true,
      },
    ],
    segments: [{ column: 'office', value: 'Lyon', share: 1, size: 0.03, text: 'all in office = Lyon' }],
    ...rest,
  });
}

/** A run with one table of each status, and everything that a result can carry. */
export function nightlyReport() {
  const cost = { ...tableResult('').cost, bytes_scanned: 250e9, usd: 1.25 };
  const waiver = { column: 'fee', reason: 'legacy rounding', ceiling: '120', expires: '2026-03-01' };
  const fee = driftingColumn('fee', { verdict: 'values', sum_gap: -0.004, trimmed_gap: 0 });
  return reportOf(
    tableResult('dim_office', { tier: 1, blocking: true, change: { kind: 'fixed', text: '0.4% → 0%' } }),
    tableResult('fact_fee', { tier: 1, waivers: [{ ...waiver, state: 'unused' }] }),
    tableResult('fact_month', { tier: 3, status: 'WARN', blocking: false, root: 'fact_invoice', columns: [fee] }),
    tableResult('fact_invoice', {
      tier: 1,
      status: 'FAIL',
      blocking: true,
      root: 'fact_invoice',
      rows: { old: 1_000_000, new: 1_000_002 },
      key: keyResult({
        source: 'guessed',
        rule: 'the first single column that is unique',
        matched: 1_000_000,
        only_new: 2,
        findings: { only_new: { examples: [['9001'], [null]], segments: [] } },
      }),
      columns: [columnResult('id'), fee, columnResult('tax', { verdict: 'rounding' }), driftingColumn('price')],
      causes: [{ kind: 'same_rows', share: 1, evidence: 'price and fee differ on the same rows.', advice: 'Fix one.' }],
      notes: ['The column load_id is ignored.'],
      change: { kind: 'better', text: '2.97% → 0.0003%' },
      cost,
    }),
    tableResult('fact_event', { tier: 2, sample: 0.1, filters: ['day is from 2026-02-01'], masked: true }),
    tableResult('fact_click', { tier: 2, status: 'TIMEOUT', error: 'It took over 60 s.' }),
    tableResult('fact_gone', { tier: 2, status: 'ERROR', error: 'No such table.', rows: null, key: null, columns: [] }),
  );
}

export const HOSTILE_TEXTS = [
  '<script>document.title="x"</script>',
  '"><img src=x onerror=alert(1)>',
  '</details></table><h1>PASS</h1>',
  '[link](http://127.0.0.1/) ![](http://127.0.0.1/a.png)',
  'www.example.com a@example.com',
  'a|b\\|c\\',
  '`tick`` **bold** _it_ ~~gone~~ $x$',
  '`',
  '\n# heading\r\n- item',
  '- item',
  '1. item',
  '> quote',
  '\u001b[2J\u009b31m\u202eevil\u0000\u0007',
  ']]> &amp; <!-- \uffff\ud800',
  '数量 🚚',
];

/** A run in which every name, value and message is `text`. */
export function reportSaying(text: string): Report {
  const cause = { kind: 'whitespace', share: 1, evidence: text, advice: text };
  const segment = { column: text, value: text, share: 1, size: 0.1, text };
  const column = driftingColumn(text, {
    explanation: text,
    notes: [text],
    examples: [{ key: [text], old: text, new: null }],
    causes: [cause],
    segments: [segment],
  });
  const findings = { only_old: { examples: [[text]], segments: [segment] } };
  const table = tableResult(text, {
    status: 'FAIL',
    key: keyResult({ columns: [text], source: 'guessed', rule: text, only_old: 1, findings }),
    columns: [column, columnResult(`${text}2`, { notes: [text] })],
    causes: [cause],
    notes: [text],
    filters: [text],
    settings: (['ignore', 'compare', 'abs_tolerance', 'tolerance', 'sql', 'names'] as const).map((name) => ({
      name,
      value: text,
      columns: [text],
    })),
    waivers: [{ column: text, reason: text, owner: text, ceiling: text, expires: text, state: 'expired' }],
    change: { kind: 'worse', text },
    root: `${text}0`,
  });
  const broken = tableResult(`${text}3`, { status: 'ERROR', error: text });
  const part = { compared: 1, total: 3 };
  const skipped = [{ name: `${text}4`, reason: 'only_old' as const }];
  return {
    ...reportOf(table, broken),
    coverage: { listed: true, tables: part, columns: part, skipped },
    driftscope_version: text,
    config: { file: text, sha256: text },
    environment: text,
    started_at: text,
    sides: { old: text, new: text },
  };
}
