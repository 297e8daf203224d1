// Written out, because these routes are mostly headers and raw bytes, and may be mounted in another process.
import type { ErrorCode } from '../../contract/errors.ts';
import { imageParameters } from '../../contract/images.ts';
import { errorBody } from '../../contract/schemas/common.ts';
import { VARIANTS } from '../../contract/schemas/files.ts';
import { storedBytes } from '../../contract/schemas/uploads.ts';
import { errorReplies } from './error-replies.ts';
import type { JsonSchemas } from './json-schemas.ts';
import type { Operation, Operations, Parameter, Schema } from './openapi-types.ts';

const TEXT = { type: 'string' };
const COUNT = { type: 'integer', minimum: 0 };
const BYTES = { schema: { type: 'string', contentMediaType: 'application/octet-stream' } };

function required(place: Parameter['in'], name: string, schema: Schema, description?: string): Parameter {
  return { name, in: place, required: true, description, schema };
}

function optional(...facts: Parameters<typeof required>): Parameter {
  return { ...required(...facts), required: false };
}

const TOKEN = required('path', 'token', TEXT, 'Part of the URL that the session gave.');
const TUS = required('header', 'Tus-Resumable', { type: 'string', const: '1.0.0' });
const OFFSET = { 'Upload-Offset': { description: 'How many bytes are stored.', schema: COUNT } };
const UPLOAD_ERRORS: ErrorCode[] = ['NOT_FOUND', 'INVALID_STATE', 'EXPIRED'];

function uploadOperations(schemas: JsonSchemas, error: Schema): Operations {
  const refusals = errorReplies(UPLOAD_ERRORS, error);
  const wrongVersion = { description: 'The `Tus-Resumable` header is missing or names another version.' };
  const { content } = refusals[400] ?? {};
  const put: Operation = {
    operationId: 'putBytes',
    summary: 'Send the bytes',
    description:
      "The session's `uploadUrl`. Send exactly the declared `size`, with the declared `Content-Type`. A refused or cut request stores nothing and may be tried again. Until complete, a later one replaces an earlier one.",
    parameters: [TOKEN],
    requestBody: { required: true, content: { '*/*': BYTES } },
    responses: {
      200: {
        description: 'The bytes are stored. Complete the upload next.',
        content: { 'application/json': { schema: schemas.convert(storedBytes, 'output') } },
      },
      ...refusals,
    },
  };
  const head: Operation = {
    operationId: 'getResumableOffset',
    summary: 'Find where to resume',
    description: "The session's `resumableUrl`, which speaks the core protocol of tus 1.0.",
    parameters: [TOKEN, TUS],
    responses: {
      200: {
        description: 'The progress is in the headers.',
        headers: { ...OFFSET, 'Upload-Length': { description: 'The declared size.', schema: COUNT } },
      },
      ...errorReplies(UPLOAD_ERRORS, undefined),
      412: wrongVersion,
    },
  };
  const patch: Operation = {
    operationId: 'appendBytes',
    summary: 'Send some of the bytes',
    description:
      "A cut request keeps what arrived, and a new one takes over from a stalled one. Progress extends the session's life. After the last byte, complete the upload as usual.",
    parameters: [
      TOKEN,
      TUS,
      required(
        'header',
        'Upload-Offset',
        { ...COUNT, examples: [0] },
        'Must equal the bytes stored, else 409.',
      ),
    ],
    requestBody: { required: true, content: { 'application/offset+octet-stream': BYTES } },
    responses: {
      204: { description: 'The bytes are stored.', headers: OFFSET },
      ...refusals,
      412: { ...wrongVersion, content },
      415: { description: 'The `Content-Type` is not `application/offset+octet-stream`.', content },
    },
  };
  return { '/v1/upload/{token}': { put }, '/v1/resumable/{token}': { head, patch } };
}

function downloadOperations(schemas: JsonSchemas, error: Schema): Operations {
  const parameters = [
    required('path', 'fileId', { type: 'string', format: 'uuid' }),
    optional('query', 'variant', { type: 'string', enum: [...VARIANTS], default: 'original' }),
    optional('query', 'download', { type: 'string', enum: ['true', 'false'], default: 'false' }),
    ...Object.entries(schemas.convert(imageParameters, 'input').properties ?? {}).map(([name, schema]) =>
      optional('query', name, schema as Schema),
    ),
    optional('header', 'Range', TEXT, 'One range, such as `bytes=0-1023`.'),
    optional('header', 'If-Range', TEXT),
    optional('header', 'If-Match', TEXT),
    optional('header', 'If-None-Match', TEXT),
  ];
  const refusals = errorReplies(['NOT_FOUND', 'EXPIRED'], error);
  const responses = {
    200: {
      description: 'The file.',
      headers: { ETag: { schema: TEXT }, 'Content-Disposition': { schema: TEXT } },
      content: { '*/*': BYTES },
    },
    206: { description: 'The range that was asked for.', content: { '*/*': BYTES } },
    304: { description: 'The file matches `If-None-Match`.' },
    ...refusals,
    412: { description: 'The file does not match `If-Match`.', content: refusals[400]?.content },
    416: { description: 'The range lies outside the file.', content: refusals[400]?.content },
  };
  const signed: Operation = {
    operationId: 'downloadFile',
    summary: 'Download by a signed URL',
    description:
      'The `url` from an access reply, a session or an event. HEAD works too, and any origin may read it.',
    parameters: [
      ...parameters,
      required('query', 'expires', { type: 'integer' }),
      required('query', 'signature', TEXT),
    ],
    responses,
  };
  const open: Operation = {
    operationId: 'downloadPublicFile',
    summary: 'Download a public file',
    description:
      "The `publicUrl` of a file. It may be cached for the project's `publicCacheSeconds`, five minutes by default. A `preset`, or a `width` alone, needs no signature. The access route signs any other image parameters.",
    parameters: [...parameters, optional('query', 'signature', TEXT)],
    responses,
  };
  return { '/v1/files/{fileId}': { get: signed }, '/v1/public/{fileId}': { get: open } };
}

export function edgeOperations(cdnUrl: string, schemas: JsonSchemas): Operations {
  const error = schemas.convert(errorBody, 'output');
  const operations = { ...uploadOperations(schemas, error), ...downloadOperations(schemas, error) };
  for (const operation of Object.values(operations).flatMap(Object.values)) {
    Object.assign(operation, { tags: ['File bytes'], servers: [{ url: cdnUrl }], security: [] });
  }
  return operations;
}
