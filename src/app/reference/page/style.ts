export const STYLE = `
:root {
  color-scheme: light dark;
  --canvas: light-dark(#faf9f6, #0e1516); --surface: light-dark(#fff, #151e20); --sunken: light-dark(#f3f1ec, #1c282a);
  --line: light-dark(#e5e2da, #283638); --ink: light-dark(#142426, #e9f0ef); --muted: light-dark(#556465, #9dafaf);
  --accent: light-dark(#0b6463, #62d0c3); --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--surface); color: var(--ink); font: 15px/1.6 ui-sans-serif, system-ui, sans-serif; }
a { color: var(--accent); }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
code, pre { font-family: var(--mono); font-size: 0.86em; overflow-wrap: anywhere; }
p code, dd code { padding: 0.1em 0.3em; border-radius: 4px; background: var(--sunken); }
p { max-width: 46rem; margin: 0.6rem 0; }
h1 { margin: 0 0 1rem; font-size: 2rem; letter-spacing: -0.02em; }
h2 { margin: 0; padding-top: 3rem; font-size: 1.5rem; letter-spacing: -0.01em; }
h3 { margin: 0; font-size: 1.15rem; }
h3 a { color: inherit; text-decoration: none; }
h4 { margin: 1.5rem 0 0.25rem; font-size: 0.9rem; }
h4 span, dt span { margin-left: 0.4rem; color: var(--muted); font-size: 0.8rem; font-weight: 400; }
nav { padding: 1.25rem 1rem; background: var(--canvas); border-bottom: 1px solid var(--line); font-size: 0.85rem; }
nav strong { display: block; margin: 0 0.5rem 0.75rem; font-size: 1.05rem; }
nav a { display: inline-block; padding: 0.25rem 0.5rem; border-radius: 6px; color: var(--ink); text-decoration: none; font-weight: 600; }
nav a:hover { background: var(--line); }
nav ul { display: none; margin: 0 0 0.75rem; padding: 0; list-style: none; }
nav li a { display: flex; gap: 0.4rem; align-items: baseline; color: var(--muted); font-weight: 400; line-height: 1.35; }
nav .method { flex: 0 0 2.7rem; font-size: 0.65rem; }
main { max-width: 80rem; padding: 2rem 1rem 6rem; }
article { display: grid; grid-template-columns: minmax(0, 1fr); gap: 1rem 2.5rem; margin-top: 2rem; padding-top: 2rem; border-top: 1px solid var(--line); }
.route code { padding: 0; background: none; font-size: 0.9rem; }
.needs, .or { color: var(--muted); font-size: 0.875rem; }
.method { font: 700 0.75rem var(--mono); text-transform: uppercase; color: light-dark(#825000, #f0c068); }
.get, .head { color: light-dark(#1d5a9c, #8fc0f7); }
.post { color: light-dark(#1b6a3a, #79d69b); }
.delete { color: light-dark(#b0281f, #ff9c92); }
.event { color: var(--accent); }
dl { margin: 0.25rem 0; }
dt { padding-top: 0.45rem; border-top: 1px solid var(--line); }
dt code { font-weight: 600; }
dd { margin: 0; padding-bottom: 0.45rem; color: var(--muted); font-size: 0.875rem; }
summary { padding: 0.25rem 0; color: var(--accent); font-size: 0.85rem; cursor: pointer; }
details > dl { padding-left: 1rem; border-left: 2px solid var(--line); }
figure { margin: 0 0 1rem; border-radius: 10px; background: light-dark(#142426, #0a1011); color: #e9f0ef; }
figcaption { padding: 0.45rem 1rem; border-bottom: 1px solid #2c3f41; color: #a9bbbb; font-size: 0.75rem; }
pre { margin: 0; padding: 0.85rem 1rem; font-size: 0.78rem; overflow-x: auto; }
table { width: 100%; max-width: 56rem; margin-top: 1rem; border-collapse: collapse; font-size: 0.875rem; }
th, td { padding: 0.4rem 0.75rem 0.4rem 0; border-top: 1px solid var(--line); text-align: left; vertical-align: top; }
td:first-child code { white-space: nowrap; }
@media (min-width: 56rem) {
  nav { position: fixed; inset: 0 auto 0 0; width: 17rem; overflow-y: auto; border: 0; border-right: 1px solid var(--line); }
  nav a, nav ul { display: block; }
  main { margin-left: 17rem; padding: 3rem 3rem 8rem; }
}
@media (min-width: 76rem) {
  article { grid-template-columns: minmax(0, 1fr) minmax(0, 1fr); }
  .samples { position: sticky; top: 1rem; align-self: start; }
}
`;
