export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #fff; --text: #1c2128; --faint: #57606a; --rule: #d8dde3; --shade: #eef0f3;
  --good: #166534; --warn: #854d0e; --bad: #b91c1c; --unknown: #6d28d9; --first: #1d63d8; --second: #b45309;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #0e1116; --card: #171b22; --text: #e4e8ee; --faint: #9da7b3; --rule: #313843; --shade: #232933;
    --good: #6ee08f; --warn: #f2c45a; --bad: #ff8f87; --unknown: #c9a9ff; --first: #6cb2ff; --second: #ffab5e;
  }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.5 system-ui, sans-serif; }
main { max-width: 68rem; margin: 0 auto; padding: 1.5rem 1rem 4rem; overflow-wrap: anywhere; }
h1 { font-size: 1.5rem; margin: 0 0 .75rem; }
h2 { font-size: 1.2rem; margin: 0 0 .5rem; }
h3 { font-size: 1.05rem; margin: 0 0 .5rem; }
h4 { margin: 0 0 .5rem; }
header > ul { list-style: none; padding: 0; color: var(--faint); }
p, ul { margin: .6rem 0; }
ul { padding-left: 1.25rem; }
a { color: var(--first); }
code { font: .92em ui-monospace, Menlo, Consolas, monospace; white-space: pre-wrap; unicode-bidi: isolate; }
p code, li code { background: var(--shade); border-radius: 4px; padding: .05em .3em; }
section { background: var(--card); border: 1px solid var(--rule); border-radius: 8px; margin: 1.25rem 0; padding: 1rem; }
section section { border-width: 1px 0 0; border-radius: 0; margin: 1rem 0 0; padding: 1rem 0 0; }
details { margin: .75rem 0; }
summary { cursor: pointer; color: var(--faint); font-weight: 600; }

.grid { display: inline-block; vertical-align: top; max-width: 100%; margin: .4rem 0 .8rem; overflow-x: auto; }
@media (min-width: 60rem) { .grid:has(+ .grid) { margin-right: 2.5rem; max-width: calc(100% - 2.5rem); } }
table { border-collapse: collapse; overflow-wrap: normal; font-variant-numeric: tabular-nums; }
th, td { padding: .25rem .7rem; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: baseline; }
th { color: var(--faint); font-size: .85rem; white-space: nowrap; }
@media screen and (max-width: 45rem) { td { white-space: nowrap; } }
.figure { text-align: right; white-space: nowrap; }

.badge {
  color: var(--tone); background: color-mix(in srgb, var(--tone) 10%, transparent); border: 1px solid;
  border-radius: 1em; padding: .05em .6em; font-size: .82em; font-weight: 600; white-space: nowrap;
}
.good { --tone: var(--good); }
.warn { --tone: var(--warn); }
.bad { --tone: var(--bad); }
.unknown { --tone: var(--unknown); }

figure { max-width: 44rem; margin: .75rem 0 1rem; font-size: .85rem; print-color-adjust: exact; }
figcaption { display: flex; flex-wrap: wrap; gap: 0 1rem; margin-bottom: .4rem; color: var(--faint); }
figcaption b { color: var(--text); }
figure p { margin: .2rem 0; color: var(--faint); }
.first { --series: var(--first); }
.second { --series: var(--second); }
.legend::before {
  content: ""; display: inline-block; width: 1.2em; margin-right: .35em; vertical-align: middle;
  border-top: 3px solid var(--series);
}
.legend.second.dashed::before { border-top-style: dotted; }
.bars { display: grid; grid-template-columns: fit-content(35%) 1fr auto; gap: 0 .75rem; align-items: center; line-height: 1.15; }
.bars code { grid-row: span 2; margin: .85rem 0; }
.track { position: relative; height: .7rem; }
.track::before { content: ""; position: absolute; inset: -.45rem auto -.45rem var(--zero); border-left: 1px solid var(--faint); }
.track i { position: absolute; top: 0; bottom: 0; min-width: 2px; background: var(--series); }
.bars .first { align-self: end; margin-bottom: .1rem; }
.bars .second { align-self: start; margin-top: .1rem; }
.bars .figure { color: var(--series); margin: 0; }
svg { display: block; width: 100%; height: 8rem; border-bottom: 1px solid var(--faint); overflow: visible; }
svg path { fill: var(--series); fill-opacity: .14; stroke: var(--series); stroke-width: 2; vector-effect: non-scaling-stroke; }
svg .second { stroke-dasharray: 4 3; }
.axis { display: flex; justify-content: space-between; color: var(--faint); }

.signature { display: none; }
@page { margin: 16mm 15mm; @bottom-right { content: counter(page) " / " counter(pages); font: 8pt system-ui, sans-serif; } }
@media print {
  :root { color-scheme: light; --page: #fff; --shade: transparent; font-size: 9pt; }
  body { font-size: 8.5pt; line-height: 1.35; }
  main { max-width: none; padding: 0; }
  header:not(:last-child) { break-after: page; }
  section { border-width: 1px 0 0; border-radius: 0; margin: .9rem 0 0; padding: .7rem 0 0; }
  p code, li code { padding: 0; }
  a { color: inherit; text-decoration: none; }
  details::details-content { content-visibility: visible; }
  summary { list-style: none; }
  h1, h2, h3, h4, summary { break-after: avoid; }
  tr, li, figure, .signature { break-inside: avoid; }
  .grid, .grid:has(+ .grid) { display: block; max-width: 100%; margin-right: 0; overflow: visible; }
  th, td { padding: .15rem .5rem; }
  th { white-space: normal; }
  .wide code, .wide th { overflow-wrap: anywhere; white-space: pre-wrap; }
  .signature { break-before: avoid; display: flex; gap: 2rem; padding-top: 3.5rem; color: var(--faint); }
  .signature span { flex: 1; border-top: 1px solid var(--text); padding-top: .2rem; }
}
`;
