import { expect, test } from 'vitest';
import { breakingChanges } from './openapi-changes.ts';

const json = (schema) => ({ content: { 'application/json': { schema } } });
const string = () => ({ type: 'string' });

function changesAfter(edit) {
  const make = () => {
    const reference = { $ref: '#/components/schemas/Thing' };
    const thing = {
      type: 'object',
      required: ['id', 'kind'],
      properties: {
        id: string(),
        kind: { ...string(), enum: ['a', 'b'] },
        tags: { type: 'array', items: string() },
        note: { anyOf: [string(), { type: 'null' }] },
      },
    };
    const input = {
      type: 'object',
      required: ['name'],
      properties: {
        name: { ...string(), maxLength: 10 },
        size: { type: 'integer', minimum: 1, default: 5 },
        mode: { ...string(), enum: ['x', 'y'] },
      },
    };
    const post = {
      operationId: 'create',
      security: [{ key: ['write'] }],
      parameters: [{ name: 'Key', in: 'header', schema: string() }],
      requestBody: { required: true, ...json(input) },
      responses: { 201: { headers: { Location: {} }, ...json(reference) }, 402: {} },
    };
    const event = { type: 'object', required: ['id'], properties: { id: string() } };
    const document = {
      paths: { '/things': { post } },
      webhooks: { made: { post: { requestBody: json(event), responses: {} } } },
      components: { schemas: { Thing: thing } },
    };
    return { document, post, input, thing, event };
  };
  const after = make();
  edit(after);
  return breakingChanges(make().document, after.document);
}

// biome-ignore format: one case a line
test.each([
  ['nothing', () => {}],
  ['a route', ({ document, post }) => { document.paths['/more'] = { post }; }],
  ['an optional input', ({ input }) => { input.properties.more = string(); }],
  ['an input that is no longer required', ({ input }) => { input.required = []; }],
  ['a wider limit', ({ input }) => { input.properties.name.maxLength = 20; }],
  ['an input that may be null', ({ input }) => { input.properties.mode = { anyOf: [input.properties.mode, { type: 'null' }] }; }],
  ['an input value', ({ input }) => input.properties.mode.enum.push('z')],
  ['an optional parameter', ({ post }) => post.parameters.push({ name: 'q', in: 'query', schema: string() })],
  ['a member of a reply', ({ thing }) => { thing.properties.more = string(); thing.required.push('more'); }],
  ['a named value in a reply', ({ thing }) => thing.properties.kind.enum.push('c')],
  ['a reply member that is never null', ({ thing }) => { thing.properties.note = string(); }],
  ['a member of an event', ({ event }) => { event.properties.more = string(); event.required.push('more'); }],
  ['other refusals', ({ post }) => { delete post.responses[402]; post.responses[429] = {}; }],
  ['another way to authenticate', ({ post }) => post.security.push({ cookie: [] })],
  ['wording', ({ post, thing }) => { post.summary = 'New'; thing.description = 'New'; }],
])('allows %s', (_name, edit) => {
  expect(changesAfter(edit)).toEqual([]);
});

// biome-ignore format: one case a line
test.each([
  ['POST /things: removed', ({ document }) => { document.paths = {}; }],
  ['POST made: removed', ({ document }) => { document.webhooks = {}; }],
  ['operationId changed', ({ post }) => { post.operationId = 'make'; }],
  ['needs other credentials', ({ post }) => post.security[0].key.push('admin')],
  ['header key: removed', ({ post }) => post.parameters.pop()],
  ['header key: now required', ({ post }) => { post.parameters[0].required = true; }],
  ['body: application/json removed', ({ post }) => { post.requestBody.content = {}; }],
  ['body: now requires size', ({ input }) => input.required.push('size')],
  ['body: refuses unknown members', ({ input }) => { input.additionalProperties = false; }],
  ['body.size: removed', ({ input }) => delete input.properties.size],
  ['body.size: minimum rose', ({ input }) => { input.properties.size.minimum = 2; }],
  ['body.size: maximum fell', ({ input }) => { input.properties.size.maximum = 99; }],
  ['body.size: default changed', ({ input }) => { input.properties.size.default = 6; }],
  ['body.name: pattern changed', ({ input }) => { input.properties.name.pattern = '^a'; }],
  ['body.mode: lost the value y', ({ input }) => input.properties.mode.enum.pop()],
  ['201: removed', ({ post }) => { post.responses = { 200: post.responses[201] }; }],
  ['201: lost Location', ({ post }) => { post.responses[201].headers = {}; }],
  ['201.id: removed', ({ thing }) => delete thing.properties.id],
  ['201: may now lack kind', ({ thing }) => thing.required.pop()],
  ['201.id: type changed', ({ thing }) => { thing.properties.id.type = ['string', 'null']; }],
  ['201.tags[]: type changed', ({ thing }) => { thing.properties.tags.items.type = 'integer'; }],
  ['201.kind: lost the value b', ({ thing }) => { thing.properties.kind.enum = ['a', 'B']; }],
  ['made body: may now lack id', ({ event }) => event.required.pop()],
  ['schema Thing: removed', ({ document, post, thing }) => { document.components.schemas = {}; Object.assign(post.responses[201], json(thing)); }],
])('reports %s', (change, edit) => {
  expect(changesAfter(edit)).toEqual([expect.stringContaining(change)]);
});
