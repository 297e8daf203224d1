import { expect, it } from 'vitest';
import { addRequestExamples } from './request-examples.ts';

it('gives a request only the members that it needs', () => {
  const schemas = {
    New: {
      type: 'object',
      required: ['url', 'size', 'roles'],
      properties: {
        url: { type: 'string' },
        size: { anyOf: [{ type: 'integer', minimum: 5 }, { type: 'null' }] },
        roles: { type: 'array', items: { enum: ['viewer', 'admin'] } },
        contentType: { type: 'string' },
        isPublic: { type: 'boolean' },
      },
    },
  };
  const json = { schema: { $ref: '#/components/schemas/New' } };
  const post = { requestBody: { content: { 'application/json': json } } };
  addRequestExamples({ paths: { '/a': { get: {}, post } }, components: { schemas } });
  expect(json).toHaveProperty('example', { url: '', size: 5, roles: ['viewer'], contentType: '' });
});
