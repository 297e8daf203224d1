import { createHash } from 'node:crypto';
import { ERROR_STATUS, type ErrorCode } from '../../../contract/errors.ts';
import { FILE_TYPES } from '../../../contract/file-types.ts';
import { ERROR_MEANINGS } from '../error-replies.ts';
import { eachOperation, type OpenApiDocument } from '../openapi-types.ts';
import { membersOf } from './fields.ts';
import { Html, html, inline, paragraphs } from './html.ts';
import { type Entry, methodBadge, operationSection } from './operation.ts';
import { STYLE } from './style.ts';

/** The page has no script and loads nothing, so its policy allows its one style sheet and no more. */
export const PAGE_POLICY = [
  "default-src 'none'",
  `style-src 'sha256-${createHash('sha256').update(STYLE).digest('base64')}'`,
  'img-src data:',
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

interface Chapter {
  title: string;
  body: Html;
  entries?: Entry[];
}

function anchor(title: string): string {
  return title.toLowerCase().replaceAll(' ', '-');
}

function table(headings: string[], rows: string[][]): Html {
  return html`<table><thead><tr>${headings.map((heading) => html`<th>${heading}</th>`)}</tr></thead>
    <tbody>${rows.map((cells) => html`<tr>${cells.map((cell) => html`<td>${inline(cell)}</td>`)}</tr>`)}</tbody></table>`;
}

function chaptersOf(document: OpenApiDocument): Chapter[] {
  const entries: Entry[] = [
    ...eachOperation(document.paths),
    ...eachOperation(document.webhooks).map((entry) => ({ ...entry, isEvent: true })),
  ];
  const errors = Object.entries(ERROR_STATUS).map(([code, status]) => [
    `\`${status} ${code}\``,
    ERROR_MEANINGS[code as ErrorCode],
  ]);
  const types = Object.entries(FILE_TYPES).map(([extension, { mime, category }]) => [
    `\`.${extension}\``,
    `\`${mime}\``,
    category,
  ]);
  return [
    {
      title: 'Authentication',
      body: html`${Object.values(document.components.securitySchemes).map(({ description }) => paragraphs(description))}`,
    },
    ...document.tags.map(({ name, description }) => ({
      title: name,
      body: paragraphs(description),
      entries: entries.filter(({ operation }) => operation.tags?.[0] === name),
    })),
    {
      title: 'Errors',
      body: html`<p>Every error is flat JSON.</p>${membersOf({ $ref: '#/components/schemas/Error' }, document)}${table(['Code', 'When'], errors)}`,
    },
    {
      title: 'File types',
      body: html`<p>Declare the type of the extension. Other types that real clients send for it are accepted too.</p>
        ${table(['Extension', 'Type', 'Category'], types)}`,
    },
  ];
}

function contentsEntry({ title, entries = [] }: Chapter): Html {
  const links = entries.map(
    (entry) =>
      html`<li><a href="#${entry.operation.operationId}">${methodBadge(entry)}${entry.isEvent ? entry.name : entry.operation.summary}</a></li>`,
  );
  return html`<a href="#${anchor(title)}">${title}</a>${links.length > 0 && html`<ul>${links}</ul>`}`;
}

/** The whole reference as one page of plain HTML, which works offline and with the browser's own search. */
export function renderPage(document: OpenApiDocument): string {
  const { title, description } = document.info;
  const chapters = chaptersOf(document);
  const sections = chapters.map(
    (chapter) => html`<section id="${anchor(chapter.title)}"><h2>${chapter.title}</h2>${chapter.body}
      ${chapter.entries?.map((entry) => operationSection(entry, document))}</section>`,
  );
  return html`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} reference</title>
  <link rel="icon" href="data:,">
  <style>${new Html(STYLE)}</style>
</head>
<body>
  <nav aria-label="Contents"><strong>${title}</strong>${chapters.map(contentsEntry)}</nav>
  <main>
    <h1>${title} reference</h1>${paragraphs(description)}
    <p>This page is made from the <a href="/api/v1/openapi.json">OpenAPI 3.1 document</a>, from which you can generate a client.</p>
    ${sections}
  </main>
</body>
</html>`.text;
}
