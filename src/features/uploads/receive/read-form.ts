import { isUtf8 } from 'node:buffer';
import type { IncomingMessage } from 'node:http';
import { ApiError, invalid } from '../../../contract/errors.ts';
import type { Limits } from '../../../contract/plans.ts';
import { type DirectFields, directFields, MAX_DIRECT_FILES } from '../../../contract/schemas/uploads.ts';
import { parseJson } from '../../../platform/http/json-body.ts';
import { boundaryOf, type Part, readMultipart } from '../../../platform/http/multipart/read-multipart.ts';
import { requestBytes } from '../../../platform/http/request-bytes.ts';
import { validate } from '../../../platform/http/validation.ts';
import type { Services } from '../../../platform/services.ts';
import { tooLarge, type Uploader } from '../sessions/admission.ts';
import { type Ingested, ingest } from './ingest.ts';

const MAX_PARTS = 100;
const MAX_FIELD_BYTES = 32 * 1024;
/** Beyond ten full files: room for text parts, and to read past a file that is too large and say which it was. */
const SPARE_BYTES = 64 * 1024 * 1024;
/** Files are written before any limit has admitted them, so a key may hold only so many: eight full forms. */
const FILES_HELD_BY_A_KEY = 80;
const LEAST_BYTES_HELD_BY_A_KEY = 64 * 1024 * 1024;

const bytesHeldByKey = new Map<string, number>();

/** Of a file that is too large, only as much as proved it. */
export interface FormFile extends Ingested {
  filename: string | undefined;
  contentType: string | undefined;
}

export interface Form {
  fields: DirectFields;
  files: FormFile[];
}

/** Reads a whole form and gives it to `use`. The files that `use` has not committed are then removed. */
export async function withForm<Result>(
  services: Services,
  { apiKeyId, limits }: Uploader & { apiKeyId: string },
  request: IncomingMessage,
  use: (form: Form) => Promise<Result>,
): Promise<Result> {
  const allowed = Math.max(LEAST_BYTES_HELD_BY_A_KEY, FILES_HELD_BY_A_KEY * limits.maxFileSize);
  const files: FormFile[] = [];
  let held = 0;
  const hold = (bytes: number): void => {
    const total = (bytesHeldByKey.get(apiKeyId) ?? 0) + bytes;
    if (total > allowed && bytes > 0) {
      const message = 'This API key has too many direct uploads under way. Send fewer at once.';
      throw new ApiError('RATE_LIMITED', message, { retryAfterSeconds: 5 });
    }
    held += bytes;
    if (total > 0) bytesHeldByKey.set(apiKeyId, total);
    else bytesHeldByKey.delete(apiKeyId);
  };
  async function* withinLimits(body: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    let size = 0;
    for await (const chunk of body) {
      hold(chunk.length);
      yield chunk;
      size += chunk.length;
      if (size > limits.maxFileSize) return;
    }
  }
  try {
    const fields = await readParts(request, limits, async ({ filename, contentType, body }) => {
      files.push({ ...(await ingest(services, withinLimits(body))), filename, contentType });
    });
    return await use({ fields, files });
  } finally {
    await Promise.all(files.map((file) => file.writer.close()));
    hold(-held);
  }
}

/** Takes the parts in whatever order they come. It throws for faults of the request, not of a file. */
async function readParts(
  request: IncomingMessage,
  limits: Limits,
  takeFile: (part: Part) => Promise<void>,
): Promise<DirectFields> {
  const boundary = boundaryOf(request.headers['content-type']);
  const texts: Record<string, string> = {};
  let parts = 0;
  let files = 0;
  for await (const part of readMultipart(bounded(requestBytes(request), limits), boundary)) {
    if (++parts > MAX_PARTS) throw invalid('body', `A form may have at most ${MAX_PARTS} parts.`);
    if (part.name === 'file') {
      if (++files > MAX_DIRECT_FILES)
        throw invalid(
          'file',
          `A request may have at most ${MAX_DIRECT_FILES} files. Send the rest in another.`,
        );
      await takeFile(part);
    } else if (part.name !== undefined && Object.hasOwn(directFields.shape, part.name)) {
      const text = await readText(part.name, part.body);
      if ((texts[part.name] ?? text) !== text)
        throw invalid(part.name, `${part.name} was sent twice. Send it once.`);
      if (text !== '') texts[part.name] = text;
    } else if (part.filename) {
      throw invalid(
        'file',
        `The file "${part.filename}" is in a part named "${part.name ?? ''}". Name every file part "file".`,
      );
    }
  }

  const fields = validate(directFields, {
    ...texts,
    metadata: texts.metadata && parseJson(texts.metadata, 'metadata'),
    transform: texts.transform && parseJson(texts.transform, 'transform'),
  });
  if (files === 0) throw invalid('file', 'The form has no file. Send it in a part named "file".');
  if (files > 1 && fields.filename !== undefined) {
    throw invalid(
      'filename',
      'filename is valid only with a single file part. Put each path in the filename of its own part.',
    );
  }
  return fields;
}

async function* bounded(source: AsyncIterable<Buffer>, limits: Limits): AsyncGenerator<Buffer> {
  let left = MAX_DIRECT_FILES * limits.maxFileSize + SPARE_BYTES;
  for await (const chunk of source) {
    left -= chunk.length;
    if (left < 0) throw tooLarge(limits, 'file');
    yield chunk;
  }
}

async function readText(name: string, body: AsyncIterable<Buffer>): Promise<string> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of body) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length > MAX_FIELD_BYTES) throw invalid(name, `${name} is too long. Shorten it.`);
  }
  if (!isUtf8(bytes)) throw invalid(name, `${name} is not UTF-8. Send it in UTF-8.`);
  return bytes.toString();
}
