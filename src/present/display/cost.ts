import { formatBytes, formatCount, plural } from '../../model/format.ts';
import type { Spent } from '../../model/gate.ts';
import type { Cost, SideCost } from '../../model/result.ts';

const queryCount = (count: number) => `${formatCount(count)} ${count === 1 ? 'query' : 'queries'}`;

function price(usd: number): string[] {
  if (usd <= 0) return [];
  return [usd < 0.01 ? 'under 0.01 USD' : `${usd.toFixed(2)} USD`];
}

/** What some tables cost together. Bytes and price appear only where a service counts them. */
export function formatCost(costs: readonly Cost[]): string {
  const total = (figure: keyof SideCost | 'usd') => costs.reduce((sum, cost) => sum + cost[figure], 0);
  return [
    queryCount(total('queries')),
    `${plural(total('rows_fetched'), 'row')} fetched`,
    ...(total('bytes_scanned') > 0 ? [`${formatBytes(total('bytes_scanned'))} scanned`] : []),
    ...price(total('usd')),
  ].join(', ');
}

/** What a watch has cost, against its budget. */
export function formatSpent({ queries, bytesScanned, usd }: Spent, budgetBytes: number): string {
  const scanned = bytesScanned > 0 ? [`${formatBytes(bytesScanned)} of ${formatBytes(budgetBytes)} scanned`] : [];
  return [queryCount(queries), ...scanned, ...price(usd)].join(', ');
}
