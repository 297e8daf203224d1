import { z } from 'zod';
import { EVENT_DATA, EVENT_TYPES, type EventType } from '../../contract/events.ts';
import { id, timestamp } from '../../contract/schemas/common.ts';
import type { JsonSchemas } from './json-schemas.ts';
import type { Operation, Operations, Parameter } from './openapi-types.ts';

const MEANINGS: Record<EventType, [summary: string, description: string]> = {
  'file.uploaded': [
    'A file is ready',
    'It has passed its checks. Each attempt carries a fresh URL, good for an hour.',
  ],
  'file.updated': ['A file changed', 'It was renamed, moved, or made public or private.'],
  'file.deleted': ['A file was deleted', 'Sent for any removal of a completed file.'],
  'upload.failed': ['An upload failed', 'Sent only to endpoints that name this event.'],
  'intake.completed': [
    'A submission was finalized',
    "Sent to endpoints with the source `intake`, and to the intake's linked endpoint.",
  ],
};

const HEADERS: Parameter[] = [
  {
    name: 'Service-Signature',
    in: 'header',
    required: true,
    description: '`t=<unix seconds>,v1=<hex>`. There are two `v1` parts while a rotated secret overlaps.',
    schema: { type: 'string' },
  },
  {
    name: 'Service-Event-Id',
    in: 'header',
    required: true,
    description: "The body's `id`.",
    schema: { type: 'string', format: 'uuid' },
  },
];

function eventOperation(type: EventType, schemas: JsonSchemas): Operation {
  const name = type.replace(/(?:^|\.)(\w)/g, (_, letter: string) => letter.toUpperCase());
  const [summary, description] = MEANINGS[type];
  const envelope = z.object({
    id: id.describe('The same on every retry.'),
    type: z.literal(type),
    createdAt: timestamp,
    data: EVENT_DATA[type],
  });
  schemas.components[`${name}Event`] = schemas.convert(envelope, 'output');
  return {
    operationId: `on${name}`,
    summary,
    description,
    tags: ['Webhooks'],
    security: [],
    parameters: HEADERS,
    requestBody: {
      required: true,
      content: { 'application/json': { schema: { $ref: `#/components/schemas/${name}Event` } } },
    },
    responses: {
      '2XX': { description: 'Answer with any 2xx within 15 seconds.' },
      '4XX': { description: 'Any other answer, or none, is tried again later.' },
    },
  };
}

export function eventOperations(schemas: JsonSchemas): Operations {
  return Object.fromEntries(EVENT_TYPES.map((type) => [type, { post: eventOperation(type, schemas) }]));
}
