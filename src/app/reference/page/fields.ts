import { alternatives, type OpenApiDocument, resolve, type Schema } from '../openapi-types.ts';
import { type Html, html, inline } from './html.ts';

export interface Field {
  name: string;
  schema: Schema;
  required?: boolean;
  description?: string;
}

function typeName(schema: Schema, document: OpenApiDocument): string {
  const names = alternatives(schema, document).map((shape) => {
    if (shape.items) return `array of ${typeName(shape.items, document)}`;
    if (shape.contentMediaType) return 'bytes';
    return shape.format ?? String(shape.type ?? 'any');
  });
  return [...new Set(names)].join(' or ');
}

function range(least: number | undefined, most: number | undefined, unit = ''): string | undefined {
  if (most === undefined) return least === undefined ? undefined : `At least ${least}${unit}.`;
  return least === undefined ? `At most ${most}${unit}.` : `From ${least} to ${most}${unit}.`;
}

function rulesOf(schema: Schema, document: OpenApiDocument): string[] {
  const [shape = {}] = alternatives(schema, document);
  const values = shape.const === undefined ? (shape.enum ?? shape.items?.enum) : [shape.const];
  const least = shape.exclusiveMinimum === undefined ? shape.minimum : shape.exclusiveMinimum + 1;
  return [
    values &&
      `${values.length > 1 ? 'One of' : 'Always'} ${values.map((value) => `\`${value}\``).join(', ')}.`,
    range(least, shape.maximum),
    shape.maxLength === undefined ? undefined : range(shape.minLength, shape.maxLength, ' characters'),
    shape.maxItems === undefined ? undefined : range(shape.minItems, shape.maxItems, ' items'),
    shape.default === undefined
      ? undefined
      : `Default \`${JSON.stringify(shape.default).replace(/^"(.+)"$/, '$1')}\`.`,
  ].filter((rule) => rule !== undefined);
}

/** The members of an object, or of the objects in an array: one list for each shape that it may take. */
function memberLists(schema: Schema, document: OpenApiDocument): Field[][] {
  return alternatives(schema, document).flatMap(({ items, properties = {}, required = [] }) => {
    if (items) return memberLists(items, document);
    const members = Object.entries(properties).map(([name, schema]) => ({
      name,
      schema,
      required: required.includes(name),
    }));
    return members.length > 0 ? [members] : [];
  });
}

export function fieldList(fields: Field[], document: OpenApiDocument): Html {
  const rows = fields.map(({ name, schema, required, description }) => {
    const text = [description ?? resolve(schema, document).description, ...rulesOf(schema, document)].join(
      ' ',
    );
    const nested = memberLists(schema, document).length > 0;
    return html`<dt><code>${name}</code> <span>${typeName(schema, document)}${!required && ', optional'}</span></dt>
      <dd>${inline(text.trim())}${nested && html`<details><summary>Fields of ${name}</summary>${membersOf(schema, document)}</details>`}</dd>`;
  });
  return html`<dl>${rows}</dl>`;
}

export function membersOf(schema: Schema, document: OpenApiDocument): Html {
  const lists = memberLists(schema, document).map((fields) => fieldList(fields, document));
  return html`${lists.map((list, index) => [index > 0 && html`<p class="or">or</p>`, list])}`;
}
