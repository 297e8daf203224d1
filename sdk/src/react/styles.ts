/**
 * Colours are mixed from the text's own, so the components follow the page into dark mode however it gets there.
 * The sheet has no quotes, `>` or `&`, which React 18 would escape on the server.
 */
const tint = (percent: number, colour = 'currentColor'): string =>
  `color-mix(in srgb,${colour} ${percent}%,transparent)`;
const ink = (colour: string): string => `color-mix(in srgb,${colour} 62%,currentColor)`;

const ACCENT = 'var(--stowage-accent,#0f766e)';
const DANGER = 'var(--stowage-danger,#e5484d)';
const BORDER = `var(--stowage-border,${tint(18)})`;
const RADIUS = 'var(--stowage-radius,12px)';
const INNER_RADIUS = `calc(${RADIUS}*.67)`;

export const STYLES = `
.stowage-root{position:relative;display:grid;grid-template-columns:minmax(0,1fr);gap:.5em;line-height:1.4;text-align:start}
.stowage-root,.stowage-root *{box-sizing:border-box}
.stowage-root svg{flex:none;width:1.25em;height:1.25em}
.stowage-label{font-weight:600}
.stowage-bar,.stowage-buttons{display:flex;flex-wrap:wrap;align-items:center;gap:.5em}
.stowage-bar{column-gap:.875em}
.stowage-zone{display:grid;justify-items:center;gap:.625em;padding:1.75em 1em 1.25em;text-align:center;cursor:pointer;
border:1.5px dashed var(--stowage-border,${tint(32)});border-radius:${RADIUS};background:${tint(3)};transition:background .15s,border-color .15s}
.stowage-zone .stowage-buttons{justify-content:center}
.stowage-zone:hover,.stowage-zone[data-dragging]{border-color:${ink(ACCENT)}}
.stowage-zone[data-dragging]{border-style:solid;background:${tint(14, ACCENT)}}
.stowage-zone:has(:disabled){cursor:default;border-color:${BORDER}}
.stowage-icon{display:grid;place-items:center;width:2.4em;height:2.4em;font-size:1.15em;border-radius:50%;color:${ink(ACCENT)};background:${tint(16, ACCENT)}}
.stowage-prompt{font-weight:500}
.stowage-zone:has(:disabled) :is(.stowage-icon,.stowage-prompt){color:${tint(62)};filter:grayscale(1)}
.stowage-hint,.stowage-status{font-size:.85em;color:${tint(75)}}
.stowage-hint{min-height:1.4em}
.stowage-hint::first-letter{text-transform:uppercase}
.stowage-button,.stowage-extra-button,.stowage-action{display:inline-flex;align-items:center;justify-content:center;gap:.5em;
min-height:2.5em;margin:0;padding:0 1em;font:inherit;font-weight:500;color:inherit;background:none;border:1px solid transparent;border-radius:${INNER_RADIUS};cursor:pointer}
.stowage-button{color:var(--stowage-on-accent,#fff);background:${ACCENT}}
.stowage-button:enabled:hover{background:color-mix(in srgb,${ACCENT} 86%,#000)}
.stowage-extra-button{border-color:${BORDER}}
.stowage-action{flex:none;width:2.5em;padding:0;color:${tint(75)}}
.stowage-extra-button:enabled:hover,.stowage-action:enabled:hover{background:${tint(9)}}
.stowage-root :disabled{opacity:.5;cursor:default}
.stowage-root :focus-visible{outline:2px solid ${ink(ACCENT)};outline-offset:2px}
.stowage-list{display:grid;grid-template-columns:minmax(0,1fr);gap:.5em;margin:0;padding:0;list-style:none}
.stowage-file{display:flex;align-items:center;margin:0;padding:.5em;border:1px solid ${BORDER};border-radius:${RADIUS}}
.stowage-preview{flex:none;display:grid;place-items:center;width:3em;height:3em;overflow:hidden;border-radius:${INNER_RADIUS};color:${tint(75)};background:${tint(8)}}
.stowage-thumbnail{width:3em;height:3em;margin:0;object-fit:cover}
.stowage-details{flex:1;min-width:0;margin-inline:.75em .25em}
.stowage-name{overflow:hidden;font-size:.9375em;font-weight:500;text-overflow:ellipsis;white-space:nowrap}
.stowage-status{display:flex;align-items:center;gap:.3em;overflow-wrap:anywhere;text-wrap:balance;font-variant-numeric:tabular-nums}
.stowage-file[data-state=done] .stowage-status{color:${ink('var(--stowage-success,#15934a)')}}
.stowage-file[data-problem]{border-color:${tint(45, DANGER)};background:${tint(7, DANGER)}}
.stowage-file[data-problem] :is(.stowage-status,.stowage-preview){color:${ink(DANGER)}}
.stowage-file:is([data-state=interrupted],[data-state=duplicate]){border-style:dashed}
.stowage-progress{appearance:none;display:block;width:100%;height:4px;margin:3px 0 0;overflow:hidden;border:0;border-radius:2px;color:inherit;background:${tint(14)}}
.stowage-progress::-webkit-progress-bar{background:none}
.stowage-progress::-webkit-progress-value{background:${ink(ACCENT)};transition:width .2s}
.stowage-progress::-moz-progress-bar{background:${ink(ACCENT)}}
@media (pointer:coarse){
.stowage-button,.stowage-extra-button,.stowage-action{min-width:44px;min-height:44px}
.stowage-prompt{display:none}
}
@media not all and (pointer:coarse){.stowage-extra-button[part~=camera]{display:none}}
@media (prefers-reduced-motion:reduce){.stowage-zone{transition:none}.stowage-progress::-webkit-progress-value{transition:none}}
@media (forced-colors:active){.stowage-progress{appearance:auto;height:auto}}
`;

export type Part =
  | 'root'
  | 'label'
  | 'zone'
  | 'bar'
  | 'icon'
  | 'prompt'
  | 'buttons'
  | 'button'
  | 'extra-button'
  | 'hint'
  | 'list'
  | 'file'
  | 'preview'
  | 'thumbnail'
  | 'details'
  | 'name'
  | 'status'
  | 'progress'
  | 'action';

/** Gives the attributes by which a part is styled. Its state is a second name, since `::part()` cannot see attributes. */
export type PartProps = (part: Part, state?: string | false) => { part: string; className?: string };
