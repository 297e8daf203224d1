import { escapeHtml } from '../../../platform/escape-html.ts';

/** Markup that is safe to insert. Anything else that goes into `html` is escaped. */
export class Html {
  constructor(readonly text: string) {}
}

type Part = Html | string | number | false | undefined | Part[];

function render(part: Part): string {
  if (part instanceof Html) return part.text;
  if (Array.isArray(part)) return part.map(render).join('');
  if (part === false || part === undefined) return '';
  return escapeHtml(String(part));
}

export function html(literals: TemplateStringsArray, ...parts: Part[]): Html {
  return new Html(literals.map((literal, index) => literal + render(parts[index])).join(''));
}

/** Descriptions use only two things from Markdown: code spans, and blank lines between paragraphs. */
export function inline(text = ''): Html {
  return html`${text.split('`').map((span, index) => (index % 2 ? html`<code>${span}</code>` : span))}`;
}

export function paragraphs(text = ''): Html {
  return html`${text.split('\n\n').map((paragraph) => paragraph && html`<p>${inline(paragraph)}</p>`)}`;
}
