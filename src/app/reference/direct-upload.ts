import * as z from 'zod';
import { errorBody } from '../../contract/schemas/common.ts';
import { acceptedUpload, type directFields, MAX_DIRECT_FILES } from '../../contract/schemas/uploads.ts';
import type { JsonSchemas } from './json-schemas.ts';
import type { Operation, Schema } from './openapi-types.ts';

const directError = errorBody
  .extend({
    failedIndex: z.int().optional().describe('The file that failed, counted from 0.'),
    files: z.array(acceptedUpload).optional().describe('The files stored before it. They stay stored.'),
  })
  .meta({ id: 'DirectUploadError' });

/** Keyed by the form's schema, so a field that is added there must be described here. */
const FIELDS: Record<keyof typeof directFields.shape, Schema> = {
  projectId: { type: 'string', format: 'uuid' },
  filename: { type: 'string', description: "Replaces the part's own name. Only with a single file." },
  isPublic: { type: 'string', enum: ['true', 'false'], default: 'false' },
  correctType: {
    type: 'string',
    enum: ['true', 'false'],
    default: 'false',
    description: 'As on session create.',
  },
  analyze: { type: 'string', enum: ['true', 'false'], description: 'As on session create.' },
  transform: { type: 'string', description: 'JSON text, as on session create. Every file must be an image.' },
  metadata: {
    type: 'string',
    description: 'JSON text: up to 20 string pairs and 4 kB, stored with each file.',
  },
};

const FILE: Schema = {
  type: 'array',
  minItems: 1,
  maxItems: MAX_DIRECT_FILES,
  items: { type: 'string', contentMediaType: 'application/octet-stream' },
  description:
    'One part for each file. A part with no type, or `application/octet-stream`, takes the type of its extension.',
};

/** The route reads its form as a stream, so no schema on it describes the body, or what its errors add. */
export function withDirectForm(operation: Operation, schemas: JsonSchemas): Operation {
  const schema = { type: 'object', required: ['projectId', 'file'], properties: { ...FIELDS, file: FILE } };
  const content = { 'application/json': { schema: schemas.convert(directError, 'output') } };
  const replies = Object.entries(operation.responses).map(([status, reply]) => [
    status,
    status < '4' ? reply : { ...reply, content },
  ]);
  return {
    ...operation,
    requestBody: { required: true, content: { 'multipart/form-data': { schema } } },
    responses: Object.fromEntries(replies),
  };
}
