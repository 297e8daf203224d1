import { isUtf8 } from 'node:buffer';
import type { IncomingMessage } from 'node:http';
import { invalid } from '../../../contract/errors.ts';
import type { Limits } from '../../../contract/plans.ts';
import { type DirectFields, directFields, MAX_DIRECT_FILES } from '../../../contract/schemas/uploads.ts';
import { parseJson } from '../../../platform/http/json-body.ts';
import { boundaryOf, type Part, readMultipart } from '../../../platform/http/multipart/read-multipart.ts';
import { requestBytes } from '../../../platform/http/request-bytes.ts';
import { validate } from '../../../platform/http/validation.ts';
import type { HashedFile, Spool } from '../../../platform/spool/spool.ts';
import { ByteMeter } from '../bytes/byte-meter.ts';
import { tooLarge } from '../declare-upload.ts';
import type { SpoolShare } from './spool-allowance.ts';

const MAX_PARTS = 100;
const MAX_FIELD_BYTES = 32 * 1024;
/** Beyond ten full files: room for text parts, and to read past a file that is too large and say which it was. */
const SPARE_BYTES = 64 * 1024 * 1024;

export interface FormFile {
  filename: string | undefined;
  contentType: string | undefined;
  /** Of a file that is too large, only as much as proved it. */
  meter: ByteMeter;
  spooled: HashedFile;
}

export interface FormSink {
  spool: Spool;
  /** Whether the store will keep the spooled file itself, rather than a copy. */
  durable: boolean;
  share: SpoolShare;
  limits: Limits;
  /** Filled as files arrive, so that the caller can discard them whatever happens. */
  files: FormFile[];
}

/** Reads the whole form, in whatever order its parts come. It throws for faults of the request, not of a file. */
export async function readForm(request: IncomingMessage, sink: FormSink): Promise<DirectFields> {
  const boundary = boundaryOf(request.headers['content-type']);
  const texts: Record<string, string> = {};
  let parts = 0;
  for await (const part of readMultipart(bounded(requestBytes(request), sink.limits), boundary)) {
    if (++parts > MAX_PARTS) throw invalid('body', `A form may have at most ${MAX_PARTS} parts.`);
    if (part.name === 'file') await spoolFile(part, sink);
    else if (part.name !== undefined && Object.hasOwn(directFields.shape, part.name)) {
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
  });
  if (sink.files.length === 0) throw invalid('file', 'The form has no file. Send it in a part named "file".');
  if (sink.files.length > 1 && fields.filename !== undefined) {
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

async function spoolFile(
  { filename, contentType, body }: Part,
  { spool, durable, share, limits, files }: FormSink,
): Promise<void> {
  if (files.length === MAX_DIRECT_FILES) {
    throw invalid('file', `A request may have at most ${MAX_DIRECT_FILES} files. Send the rest in another.`);
  }
  const meter = new ByteMeter();
  async function* measured(): AsyncGenerator<Buffer> {
    for await (const chunk of body) {
      meter.add(chunk);
      if (meter.size > limits.maxFileSize) return;
      share.take(chunk.length);
      yield chunk;
    }
  }
  files.push({
    filename,
    contentType,
    meter,
    spooled: await spool.write(measured(), { durable, hashed: true }),
  });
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
