import type { Content, OpenApiDocument, Operation, Reply } from '../openapi-types.ts';
import { fieldList, membersOf } from './fields.ts';
import { type Html, html, inline, paragraphs } from './html.ts';
import { curlFor, sampleOf } from './samples.ts';

const PLACES = { path: 'Path', query: 'Query', header: 'Headers' };

export interface Entry {
  /** A path, or an event's type. */
  name: string;
  method: string;
  operation: Operation;
  isEvent?: boolean;
}

export function methodBadge({ method, isEvent }: Entry): Html {
  return html`<span class="method ${isEvent ? 'event' : method}">${isEvent ? 'event' : method}</span>`;
}

function sample(title: string, text: string): Html {
  return html`<figure><figcaption>${title}</figcaption><pre tabindex="0">${text}</pre></figure>`;
}

function jsonSample(
  title: string,
  content: Content | undefined,
  document: OpenApiDocument,
): Html | undefined {
  const schema = content?.['application/json']?.schema;
  return schema && sample(title, JSON.stringify(sampleOf(schema, document), null, 2));
}

function request({ parameters = [], requestBody }: Operation, document: OpenApiDocument): Html[] {
  const groups = Object.entries(PLACES).flatMap(([place, title]) => {
    const fields = parameters.filter((parameter) => parameter.in === place);
    return fields.length > 0 ? [html`<h4>${title}</h4>${fieldList(fields, document)}`] : [];
  });
  const bodies = Object.entries(requestBody?.content ?? {}).map(
    ([type, { schema }]) =>
      html`<h4>Body <span>${type}</span></h4>${paragraphs(schema.description)}${membersOf(schema, document)}`,
  );
  return [...groups, ...bodies];
}

function success([status, reply]: [string, Reply], document: OpenApiDocument): Html {
  const headers = Object.entries(reply.headers ?? {}).map(([name, header]) => ({
    name,
    ...header,
    required: true,
  }));
  return html`<h4>Reply <span>${status}</span></h4>${paragraphs(reply.description)}
    ${Object.values(reply.content ?? {}).map(({ schema }) => membersOf(schema, document))}
    ${headers.length > 0 && html`<details><summary>Headers</summary>${fieldList(headers, document)}</details>`}`;
}

function refusals(replies: [string, Reply][]): Html | undefined {
  if (replies.length === 0) return undefined;
  const rows = replies.map(
    ([status, { description }]) => html`<dt><code>${status}</code></dt><dd>${inline(description)}</dd>`,
  );
  return html`<details><summary>Errors: ${replies.map(([status]) => status).join(', ')}</summary><dl>${rows}</dl></details>`;
}

function credentials({ security = [] }: Operation, document: OpenApiDocument): Html | undefined {
  const ways = security.flatMap(Object.entries).map(([scheme, permissions]: [string, string[]]) => {
    const name = document.components.securitySchemes[scheme]?.description.split(/[.,]/)[0];
    return [name, ...permissions.map((permission) => `\`${permission}\``)].join(' with ');
  });
  return ways.length > 0
    ? html`<p class="needs"><b>Needs:</b> ${inline(ways.join(', or: '))}</p>`
    : undefined;
}

export function operationSection(entry: Entry, document: OpenApiDocument): Html {
  const { name, method, operation, isEvent } = entry;
  const replies = Object.entries(operation.responses);
  const successes = replies.filter(([status]) => status < '4');
  return html`<article id="${operation.operationId}">
    <div>
      <h3><a href="#${operation.operationId}">${operation.summary}</a></h3>
      <p class="route">${methodBadge(entry)} <code>${name}</code></p>
      ${paragraphs(operation.description)}${credentials(operation, document)}${request(operation, document)}
      ${successes.map((reply) => success(reply, document))}${refusals(replies.filter(([status]) => status >= '4'))}
    </div>
    <div class="samples">
      ${isEvent ? jsonSample('Body', operation.requestBody?.content, document) : sample('Request', curlFor(method, name, operation, document))}
      ${successes.map(([status, reply]) => jsonSample(`Reply ${status}`, reply.content, document))}
    </div>
  </article>`;
}
