import { rawHtml } from './html.ts';

export const PAGE_STYLE = rawHtml`
:root { color-scheme: light dark; --page: #f6f5f1; --card: #fff; --sunk: #f1efe9; --line: #dfdcd3; --ink: #1d1f24;
  --quiet: #5c606a; --accent: #24589e; --bars: #7c9cc8; --error: #b3261e; --warning: #855400; --good: #1c6b3f;
  --error-wash: #fbe9e7; --good-wash: #e6f3ea; }
@media screen and (prefers-color-scheme: dark) { :root { --page: #131519; --card: #1c1f25; --sunk: #262a32; --line: #343943;
  --ink: #e9eaee; --quiet: #a3a9b5; --accent: #8db8f5; --bars: #5576a6; --error: #ff9188; --warning: #edb95e;
  --good: #79d29d; --error-wash: #3d2323; --good-wash: #1e3228; } }
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0 auto; max-width: 68rem; padding: 2rem 1.5rem 3rem; background: var(--page); color: var(--ink);
  font: 0.95rem/1.5 system-ui, -apple-system, "Segoe UI", sans-serif; overflow-wrap: anywhere; }
h1, h2, h3, h4, p, ul, ol, figure, blockquote { margin: 0; padding: 0; }
h1 { font-size: clamp(1.7rem, 5vw, 2.4rem); line-height: 1.15; letter-spacing: -0.02em; margin: 1.4rem 0 0.5rem; }
h2 { font-size: 1.25rem; margin: 2.5rem 0 0.6rem; }
h3 { font-size: 1.05rem; line-height: 1.35; }
a { color: var(--accent); text-underline-offset: 0.15em; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
code, blockquote { font: 0.85rem/1.5 ui-monospace, Menlo, Consolas, monospace; }
code { background: var(--sunk); border-radius: 5px; padding: 0.3rem 0.55rem; user-select: all; }
samp { font: 0.9em ui-monospace, Menlo, Consolas, monospace; background: var(--sunk); border-radius: 4px; padding: 0.05em 0.25em; }
small, figcaption, .facts, .evidence { font-size: 0.82rem; }
small, figcaption, .quiet, .evidence, .note, .untestable { color: var(--quiet); }
.error, .fail { color: var(--error); } .warning, .partial { color: var(--warning); } .good, .pass { color: var(--good); }
.unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); white-space: nowrap; margin: 0; }
.top, nav { display: flex; flex-wrap: wrap; gap: 0.3rem 1.2rem; justify-content: space-between; }
nav a { color: var(--quiet); }
.lede { max-width: 46rem; }
.made-up { border: 1px dashed var(--warning); border-radius: 8px; padding: 0.5rem 0.8rem; margin-top: 1rem; }
.silence { border: 2px solid var(--warning); border-radius: 8px; padding: 0.6rem 0.9rem; margin-top: 1rem; background: var(--card); font-weight: 600; }
.tally { display: flex; flex-wrap: wrap; gap: 0.6rem 2rem; margin: 1.3rem 0 1.6rem; list-style: none; font-size: 0.85rem; }
.tally a { color: var(--quiet); } .tally b { display: table; color: var(--ink); font-size: 1.45rem; line-height: 1.2; }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 10px; padding: 1rem 1.2rem; min-width: 0; }
.card > * + *, .plain p, .split p, dialog > div > * + * { margin-top: 0.5rem; }
.decisions { display: grid; gap: 0.8rem; }
.decision { border-left-width: 4px; } .is-error { border-left-color: var(--error); } .is-warning { border-left-color: var(--warning); }
.tag { font-size: 0.74rem; font-weight: 700; letter-spacing: 0.05em; text-transform: uppercase; margin-right: 0.4rem; white-space: nowrap; vertical-align: 0.08em; }
.new { font-size: 0.72rem; font-weight: 700; background: var(--ink); color: var(--card); border: 1px solid transparent; border-radius: 1rem; padding: 0.05rem 0.5rem; white-space: nowrap; vertical-align: 0.1em; }
.news { background: none; } .news ul { padding-left: 1.1rem; } .decision h2, .news h2 { font-size: 1.05rem; line-height: 1.35; margin: 0; }
.decision > .plain, .decision > .split { margin-top: 0; }
.split, .body { display: grid; grid-template-columns: minmax(0, 6fr) minmax(0, 5fr); gap: 0.8rem 2rem; align-items: start; }
.evidence li + li { margin-top: 0.25rem; } .evidence:empty { display: none; }
.evidence { list-style: none; margin-top: 0.5rem; padding-left: 0.7rem; border-left: 2px solid var(--line); }
.command { display: flex; gap: 0.4rem; align-items: start; min-width: 0; }
button, input { font: inherit; color: inherit; } button, summary { cursor: pointer; }
.command code { max-height: 7.5rem; overflow-y: auto; min-width: 0; }
.steps { display: flex; flex-wrap: wrap; gap: 0 1.5rem; } .steps > p { margin-top: 0.5rem; } .steps > p + p code { color: var(--quiet); }
.members .steps { flex-direction: column; align-items: end; margin-top: -0.5rem; }
.diff { margin: 0.6rem 0 0; font: 0.82rem/1.5 ui-monospace, Menlo, Consolas, monospace; white-space: pre-wrap; border: 1px solid var(--line); border-radius: 6px; overflow: hidden; }
.diff > * { display: block; padding: 0 0.6rem 0 1.3rem; text-indent: -0.7rem; text-decoration: none; } .diff span { color: var(--quiet); }
.diff ins { background: var(--good-wash); } .diff del { background: var(--error-wash); }
.copy, .close { flex: none; font-size: 0.78rem; color: var(--quiet); background: none; border: 1px solid var(--line); border-radius: 5px; padding: 0.28rem 0.55rem; }
.close { float: right; margin-left: 1rem; color: var(--ink); font-size: 0.85rem; padding: 0.45rem 0.8rem; } .copy:hover { color: var(--ink); border-color: var(--quiet); }
.members { list-style: none; } .who { margin-right: 0.4rem; }
.members li { display: grid; grid-template-columns: minmax(0, 1fr) fit-content(45%); gap: 0.4rem 1.5rem; align-items: start; padding: 0.6rem 0; border-top: 1px solid var(--line); }
.members small, .grid small { display: block; }
.card > .more { margin-top: 0; } .more > summary { color: var(--accent); padding: 0.4rem 0; }
.list { padding: 0; margin-top: 0.8rem; } .list > * + * { margin: 0; }
.list > * + *, #rows > * + * { border-top: 1px solid var(--line); }
.list > p, .aside > summary { padding: 0.65rem 1.2rem; }
.aside > :not(summary) { margin: 0 1.2rem 0.8rem; } .aside > summary { font-weight: 600; } .aside .tag { display: none; }
.older { margin-top: 1.5rem; } .older > summary { color: var(--accent); padding: 0.4rem 0; }
.head, .skill > summary { display: grid; grid-template-columns: 0.7rem minmax(0, 1fr) 13rem 4rem repeat(3, 6.4rem); gap: 0 0.7rem; align-items: center; padding: 0.5rem 1.2rem; }
.head::before { content: ""; } .head button, #show-all { background: none; border: 0; padding: 0.2rem 0; text-align: left; }
.head button { font-size: 0.78rem; color: var(--quiet); white-space: nowrap; } .head button:nth-child(n + 3) { text-align: right; }
.head [aria-pressed=true] { color: var(--ink); font-weight: 700; } .head [data-order=down]::after { content: " ↓"; } .head [data-order=up]::after { content: " ↑"; }
#show-all { color: var(--accent); padding: 0.65rem 1.2rem; width: 100%; border-top: 1px solid var(--line); }
.skill data i { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); font-style: normal; }
.skill > summary::-webkit-details-marker { display: none; }
.skill > summary::before { content: ""; width: 0.42rem; height: 0.42rem; border: solid var(--quiet); border-width: 0 2px 2px 0; rotate: -45deg; }
.skill[open] > summary::before { rotate: 45deg; } .skill > summary:hover { background: var(--sunk); }
.list summary:focus-visible { outline-offset: -2px; }
.name { font-weight: 600; } .name + small { display: block; } .state { font-size: 0.85rem; }
.skill data, .figures td, .figures thead th:not(:first-child) { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap; }
.body { grid-template-columns: minmax(0, 5fr) minmax(0, 6fr); padding: 0.5rem 1.2rem 1rem; } .facts, .body .command, .body > figure:first-child:has(+ .facts) { grid-column: 1 / -1; }
.trouble { list-style: none; font-size: 0.88rem; } .trouble li { padding: 0.3rem 0; } .trouble small { display: block; }
.scroll { overflow-x: auto; padding: 2px; }
input { background: var(--card); border: 1px solid var(--quiet); border-radius: 6px; padding: 0.4rem 0.7rem; margin-top: 0.8rem; width: min(18rem, 70%); }
table { border-collapse: collapse; width: 100%; } th { font-weight: 400; text-align: left; }
thead th { font-size: 0.75rem; color: var(--quiet); white-space: nowrap; }
.grid tbody th { font-size: 0.88rem; line-height: 1.3; padding: 0.3rem 0.5rem 0.3rem 0; width: 100%; min-width: 7rem; } .grid small b { font-weight: 600; }
.grid td, .grid thead th + th { text-align: center; padding: 2px; } .grid td { white-space: nowrap; }
.grid thead th { vertical-align: bottom; } .grid thead th + th { white-space: normal; overflow-wrap: normal; line-height: 1.2; }
.grid tbody tr, .figures tbody tr { border-top: 1px solid var(--line); }
.cell { width: 2.1rem; height: 2rem; padding: 0; border: 1px solid transparent; border-radius: 6px; background: var(--sunk); color: var(--quiet); font-weight: 700; }
.cell ~ .cell { margin-left: 4px; } .cell:hover { border-color: var(--ink); }
.met { background: var(--good-wash); color: var(--good); } .unmet { background: var(--error); color: var(--card); }
dialog { width: min(36rem, 92vw); max-height: 85vh; padding: 0; border: 1px solid var(--line); border-radius: 10px; background: var(--card); color: var(--ink); text-align: left; white-space: normal; box-shadow: 0 1rem 3rem #0005; }
dialog > div { padding: 1rem 1.3rem 1.1rem; } dt { font-size: 0.78rem; font-weight: 700; color: var(--quiet); margin-top: 0.5rem; } dd, dl { margin-left: 0; }
.calls { list-style: none; font: 0.82rem/1.5 ui-monospace, Menlo, Consolas, monospace; }
dialog::backdrop { background: #0006; } blockquote { border-left: 2px solid var(--quiet); padding-left: 0.7rem; }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(24rem, 100%), 1fr)); gap: 0.8rem; align-items: start; }
.pair .quiet { font-size: 0.85rem; } .figures th, .figures td { padding: 0.3rem 0 0.3rem 0.7rem; } .figures tr > :first-child { padding-left: 0; }
.figures .wide { width: 34%; }
svg { display: block; overflow: visible; } .meter { width: 100%; }
.timeline > svg { width: calc(100% - 2.7rem); margin-left: 2.7rem; } figcaption { margin-top: 0.3rem; }
text { font-size: 11px; fill: var(--quiet); } .edit-label { fill: var(--ink); font-weight: 600; }
path, line { vector-effect: non-scaling-stroke; } .base { stroke: var(--line); } .band { stroke: var(--quiet); stroke-dasharray: 1 4; }
.bars { fill: var(--bars); } path.rate { fill: none; stroke: var(--accent); stroke-width: 2; stroke-linejoin: round; }
.dot { fill: var(--accent); } .low { fill: var(--card); stroke: var(--error); stroke-width: 2; }
.edit { stroke: var(--ink); stroke-dasharray: 4 3; } .interval { stroke: var(--bars); stroke-width: 5; stroke-linecap: round; }
footer { margin-top: 2.5rem; font-size: 0.85rem; }
@media (max-width: 52rem) {
  body { padding: 1rem 0.75rem 2rem; } .card:not(.list) { padding: 0.9rem; } .tally { gap: 0.6rem 1.4rem; }
  .split, .body, .members li { grid-template-columns: minmax(0, 1fr); } .members .steps { align-items: start; }
  .body { padding: 0.5rem 0.7rem 1rem; } .head { display: flex; flex-wrap: wrap; gap: 0 1rem; padding: 0.5rem 0.8rem; }
  .head::before { content: "Sort by"; font-size: 0.78rem; } .head button { padding: 0.4rem 0; }
  .skill > summary { grid-template-columns: 0.7rem repeat(4, auto); gap: 0.1rem 0.6rem; padding: 0.55rem 0.8rem; align-items: baseline; }
  .skill > summary > span { grid-column: 2 / -1; } .skill data { text-align: left; font-size: 0.88rem; } .state + data { grid-column: 2; }
  .skill data i { position: static; display: block; width: auto; height: auto; clip-path: none; font-size: 0.7rem; color: var(--quiet); white-space: normal; overflow-wrap: normal; }
  .who { display: block; } .figures { font-size: 0.88rem; } .figures .wide { width: 24%; }
}
@media (forced-colors: active) { text, .bars, .dot { fill: CanvasText; } path.rate, .edit, .low, .interval { stroke: CanvasText; } }
@media print { nav, .copy, #finder, #show-all { display: none; } .decision { break-inside: avoid; } }
`;
