import { formatShare } from '../../model/format.ts';
import { distributionOf } from '../../present/display/distribution.ts';
import { type Chart, textOf } from '../document.ts';
import { escapeMarkup } from '../escape.ts';

const SERIES = ['first', 'second'] as const;
const BINS = 40;

const percent = (share: number) => `${(share * 100).toFixed(2)}%`;

function caption(title: string, series: readonly string[], style = ''): string {
  const legend = series.map((name, index) => `<span class="legend ${SERIES[index]}${style}">${name}</span>`);
  return `<figcaption><b>${title}</b>${legend.join('')}</figcaption>`;
}

function bars({ title, series, rows }: Extract<Chart, { kind: 'bars' }>): string {
  const all = rows.flatMap(({ values }) => values.map((value) => value ?? 0));
  const low = Math.min(0, ...all);
  const span = Math.max(0, ...all) - low || 1;
  const bar = (value: number | undefined, index: number) => {
    const place =
      value && `left:${percent((Math.min(0, value) - low) / span)};width:${percent(Math.abs(value) / span)}`;
    const track = `<span class="track ${SERIES[index]}">${place ? `<i style="${place}"></i>` : ''}</span>`;
    return `${track}<span class="figure ${SERIES[index]}">${value === undefined ? '' : formatShare(value)}</span>`;
  };
  const lines = rows.map(
    ({ label, values }) => `<code>${escapeMarkup(textOf(label))}</code>${values.map(bar).join('')}`,
  );
  return `<figure>${caption(title, series)}<div class="bars" style="--zero:${percent(-low / span)}">${lines.join('\n')}</div></figure>`;
}

function distributions({ column }: Extract<Chart, { kind: 'distributions' }>): string {
  const drawn = distributionOf(column, BINS);
  if (!drawn) return '';
  const { shares, tallest, ticks, basis } = drawn;
  const paths = [shares.old, shares.new].map((bins, index) => {
    const steps = bins.map((share) => `V${(100 - (share / tallest) * 98).toFixed(1)}h1`);
    return `<path class="${SERIES[index]}" d="M0 100${steps.join('')}V100"/>`;
  });
  const label = `The old and the new values, from ${ticks[0]} to ${ticks.at(-1)}`;
  return [
    `<figure>${caption('Distribution', ['old', 'new'], ' dashed')}`,
    `<svg role="img" aria-label="${label}" viewBox="0 0 ${BINS} 100" preserveAspectRatio="none">${paths.join('')}</svg>`,
    `<div class="axis">${ticks.map((text) => `<span>${text}</span>`).join('')}</div><p>Drawn ${basis}.</p></figure>`,
  ].join('\n');
}

export function chartHtml(chart: Chart): string {
  return chart.kind === 'bars' ? bars(chart) : distributions(chart);
}
