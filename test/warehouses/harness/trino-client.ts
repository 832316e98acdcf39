export type TrinoOptions = { catalog?: string; schema?: string; source?: string };

/** Trino's client protocol: one answer after another until there is no `nextUri`. */
export async function* trinoAnswers(port: number, sql: string, options: TrinoOptions = {}) {
  const headers = {
    'X-Trino-User': 'driftscope',
    'X-Trino-Source': options.source ?? 'harness',
    'X-Trino-Catalog': options.catalog ?? 'awsdatacatalog',
    'X-Trino-Schema': options.schema ?? 'default',
    'X-Trino-Time-Zone': 'UTC',
    'X-Trino-Client-Capabilities': 'PARAMETRIC_DATETIME',
  };
  let response = await fetch(`http://127.0.0.1:${port}/v1/statement`, { method: 'POST', headers, body: sql });
  let next: string | undefined;
  try {
    for (;;) {
      if (!response.ok) throw new Error(`Trino answered ${response.status}: ${await response.text()}`);
      const answer = await response.json();
      next = answer.nextUri;
      yield answer;
      if (!next) return;
      response = await fetch(next, { headers });
    }
  } finally {
    // Leaving the loop early cancels the query.
    if (next) await fetch(next, { method: 'DELETE', headers });
  }
}

export const cellText = (value: unknown) =>
  value === null ? null : typeof value === 'object' ? JSON.stringify(value) : String(value);

export async function runOnTrino(port: number, sql: string, options?: TrinoOptions) {
  const rows: (string | null)[][] = [];
  for await (const { data = [], error } of trinoAnswers(port, sql, options)) {
    if (error) throw Object.assign(new Error(`${error.errorName}: ${error.message}`), { code: error.errorName });
    for (const row of data) rows.push(row.map(cellText));
  }
  return rows;
}
