import { alternatives, type OpenApiDocument, type Operation, type Schema } from '../openapi-types.ts';

const ID = '0198c5a2-7b1e-7c40-9d3a-5e2f8b6a41c7';
const BY_FORMAT: Record<string, unknown> = {
  uuid: ID,
  'date-time': '2030-01-15T09:30:00.000Z',
  email: 'sender@example.com',
};
const BY_TYPE: Record<string, unknown> = { string: '…', integer: 1, number: 1, boolean: false, null: null };
const BY_NAME: Record<string, unknown> = {
  filename: 'invoices/march.pdf',
  originalName: 'invoices/march.pdf',
  contentType: 'application/pdf',
  expectedMime: 'application/pdf',
  mimeType: 'application/pdf',
  category: 'document',
  size: 48213,
  sizeBytes: 48213,
  expectedSize: 48213,
  expiresIn: 300,
  fileId: '0198c5a2-7b1f-7a65-b0c4-17d9e3a85f02',
  projectId: '0198b7e4-20ac-7f18-8e57-c3a1d04b96e8',
  workspaceId: '0198b7e4-20ab-73d2-a6f9-48e0b5c7d213',
  path: 'projects/…/files/…/invoices/march.pdf',
  url: 'https://files.example.com/…',
  uploadUrl: 'https://files.example.com/v1/upload/…',
  resumableUrl: 'https://files.example.com/v1/resumable/…',
  email: BY_FORMAT.email,
};

/** A value of the schema's shape. A request's sample has only what is required. */
export function sampleOf(
  schema: Schema,
  document: OpenApiDocument,
  onlyRequired = false,
  name = '',
): unknown {
  const shapes = alternatives(schema, document);
  const [shape = {}] = shapes;
  if (shape.items) return [sampleOf(shape.items, document, onlyRequired)];
  if (shape.type === 'object') {
    const members = Object.entries(shape.properties ?? {}).filter(
      ([key]) => !onlyRequired || shape.required?.includes(key),
    );
    return Object.fromEntries(
      members.map(([key, member]) => [key, sampleOf(member, document, onlyRequired, key)]),
    );
  }
  // The one status at which a session's reply has every member.
  if (shape.enum?.includes('COMPLETED')) return 'COMPLETED';
  const known = shape.examples?.[0] ?? shape.const ?? BY_NAME[name] ?? shape.default ?? shape.enum?.[0];
  return known ?? BY_FORMAT[shape.format ?? ''] ?? (shapes.length > 1 ? null : BY_TYPE[String(shape.type)]);
}

function bodyArguments(operation: Operation, document: OpenApiDocument): string[] {
  const [type, media] = Object.entries(operation.requestBody?.content ?? {})[0] ?? [];
  if (!media) return [];
  const sample = sampleOf(media.schema, document, true);
  if (type === 'multipart/form-data') {
    return Object.entries(sample as object).map(
      ([name, value]) => `-F ${name}=${name === 'file' ? '@march.pdf' : value}`,
    );
  }
  const contentType = `-H 'Content-Type: ${type === '*/*' ? 'application/pdf' : type}'`;
  if (type !== 'application/json') return [contentType, '--data-binary @march.pdf'];
  return [contentType, `-d '${JSON.stringify(sample, null, 2).replaceAll('\n', '\n  ')}'`];
}

const CREDENTIALS: Record<string, string> = {
  apiKey: '-H "Authorization: Bearer $STOWAGE_API_KEY"',
  submissionToken: '-H "Authorization: Bearer $SUBMISSION_TOKEN"',
  accessToken: '-H "Authorization: Bearer $STOWAGE_TOKEN"',
  session: '-b cookies.txt',
};

export function curlFor(
  method: string,
  path: string,
  operation: Operation,
  document: OpenApiDocument,
): string {
  const variable = (name: string): string => `$${name.replace(/[A-Z]/g, '_$&').toUpperCase()}`;
  const url =
    (operation.servers ?? document.servers)[0]?.url + path.replace(/\{(\w+)\}/g, (_, name) => variable(name));
  const flag = { get: '', head: '-I ' }[method] ?? `-X ${method.toUpperCase()} \\\n  `;
  const required = operation.parameters?.filter((parameter) => parameter.required) ?? [];
  const query = required
    .filter((parameter) => parameter.in === 'query')
    .map(({ name }) => `${name}=${variable(name)}`);
  return [
    `curl ${flag}"${[url, query.join('&')].filter(Boolean).join('?')}"`,
    ...Object.keys(operation.security?.[0] ?? {}).flatMap((scheme) => CREDENTIALS[scheme] ?? []),
    ...required
      .filter((parameter) => parameter.in === 'header')
      .map(({ name, schema }) => `-H '${name}: ${sampleOf(schema, document)}'`),
    ...bodyArguments(operation, document),
  ].join(' \\\n  ');
}
