import * as z from 'zod';
import { type DeliveredType, TEST_EVENT } from '../../contract/dashboard/webhooks.ts';
import { EVENT_DATA, EVENT_TYPES } from '../../contract/events.ts';
import { id, timestamp } from '../../contract/schemas/common.ts';
import type { JsonSchemas } from './json-schemas.ts';
import type { Operation, Operations, Parameter } from './openapi-types.ts';

const MEANINGS: Record<DeliveredType, [summary: string, description: string]> = {
  'file.uploaded': [
    'A file is ready',
    'It has passed its checks. Each attempt carries a fresh URL, good for an hour.',
  ],
  'file.updated': [
    'A file changed',
    'It was renamed, moved, made public or private, or released from quarantine.',
  ],
  'file.deleted': ['A file was deleted', 'Sent for any removal of a completed file.'],
  'file.quarantined': [
    'A file was quarantined',
    'A rescan refused it, so its URLs and record give 404. Sent only to endpoints that name this event.',
  ],
  'upload.failed': ['An upload failed', 'Sent only to endpoints that name this event.'],
  'intake.completed': [
    'A submission was finalized',
    "Sent to endpoints with the source `intake`, and to the intake's linked endpoint.",
  ],
  'intake.resubmitted': [
    'A sent-back submission was finalized again',
    'Sent only to endpoints that name this event.',
  ],
  'intake.approved': [
    'Every file of a submission was approved',
    'Sent only to endpoints that name this event.',
  ],
  'usage.threshold': [
    'Use reached 80% or 100% of a limit',
    'Sent only to endpoints that name this event, whatever their sources and projects.',
  ],
  [TEST_EVENT]: ['A test', 'Sent only when somebody asks for one, whatever the filters.'],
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

function eventOperation(type: DeliveredType, schemas: JsonSchemas): Operation {
  const name = type.replace(/(?:^|\.)(\w)/g, (_, letter: string) => letter.toUpperCase());
  const [summary, description] = MEANINGS[type];
  const envelope = z.object({
    id: id.describe('The same on every retry.'),
    type: z.literal(type),
    createdAt: timestamp,
    data: type === TEST_EVENT ? z.object({ webhookId: id }) : EVENT_DATA[type],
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
  const types: DeliveredType[] = [...EVENT_TYPES, TEST_EVENT];
  return Object.fromEntries(types.map((type) => [type, { post: eventOperation(type, schemas) }]));
}
