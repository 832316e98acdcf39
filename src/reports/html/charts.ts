import { histograms } from '../../model/distribution.ts';
import { formatCount, formatShare } from '../../model/format.ts';
import { type Chart, textOf } from '../document.ts';
import { escapeMarkup } from '../escape.ts';

const SERIES = ['first', 'second'] as const;
const BINS = 40;
const AXIS_STOPS = [0, 0.25, 0.5, 0.75, 1];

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

/** A number with just enough digits to tell it from one that is `step` away. */
function tick(value: number, step: number): string {
  if (step >= 10 && Math.abs(value) < 1e15) return formatCount(value);
  const digits = Math.ceil(Math.log10(Math.max(Math.abs(value), step) / step)) + 2;
  return String(Number(value.toPrecision(Math.min(digits, 17))));
}

function distributions({ quantiles, approximate }: Extract<Chart, { kind: 'distributions' }>): string {
  const drawn = histograms(quantiles, BINS);
  if (!drawn) return '';
  const { low, high, shares, cut } = drawn;
  const tallest = Math.max(...shares.old, ...shares.new);
  const paths = [shares.old, shares.new].map((bins, index) => {
    const steps = bins.map((share) => `V${(100 - (share / tallest) * 98).toFixed(1)}h1`);
    return `<path class="${SERIES[index]}" d="M0 100${steps.join('')}V100"/>`;
  });
  const ticks = AXIS_STOPS.map((stop) => tick(low + (high - low) * stop, (high - low) / 4));
  const label = `The old and the new values, from ${ticks[0]} to ${ticks.at(-1)}`;
  const basis = `Drawn from quantiles${approximate ? ' of a sample' : ''}${cut ? '; outlying values lie beyond the axis' : ''}.`;
  return [
    `<figure>${caption('Distribution', ['old', 'new'], ' dashed')}`,
    `<svg role="img" aria-label="${label}" viewBox="0 0 ${BINS} 100" preserveAspectRatio="none">${paths.join('')}</svg>`,
    `<div class="axis">${ticks.map((text) => `<span>${text}</span>`).join('')}</div><p>${basis}</p></figure>`,
  ].join('\n');
}

export function chartHtml(chart: Chart): string {
  return chart.kind === 'bars' ? bars(chart) : distributions(chart);
}
