import { isUtf8 } from 'node:buffer';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { ApiError, invalid } from '../../contract/errors.ts';
import { errorMessage } from '../failures.ts';
import { BodyBudget, type UnfinishedBody } from './body-budget.ts';
import { BodyCutError } from './request-bytes.ts';

const MIB = 1024 * 1024;
/** For routes behind an API key or a membership. */
const WORKSPACE_LIMIT = { bytes: MIB, name: '1 MiB' };
/** For the rest. Their largest body is an intake's answers, which fit even if every character is an escaped emoji. */
const OPEN_LIMIT = { bytes: 64 * 1024, name: '64 KiB' };
const MAX_UNFINISHED_BYTES = 32 * MIB;

/** Neither database can keep a NUL or half a surrogate pair. */
export function isStorableText(text: string): boolean {
  return !text.includes('\0') && text.isWellFormed();
}

/** Not a reviver for `JSON.parse`, which is many times slower. */
function refuseUnstorable(value: unknown, key: string): void {
  if (typeof value === 'string' && !isStorableText(value)) {
    const field = JSON.stringify(key.slice(0, 100)).slice(1, -1) || 'body';
    throw invalid(field, `${field} holds a NUL control character or a lone surrogate. Remove it.`);
  }
  if (Array.isArray(value)) for (const item of value) refuseUnstorable(item, key);
  else if (typeof value === 'object' && value !== null) {
    for (const name of Object.keys(value)) {
      refuseUnstorable(name, name);
      refuseUnstorable((value as Record<string, unknown>)[name], name);
    }
  }
}

/** Parses JSON from a caller, or throws a validation error about `field`. */
export function parseJson(text: string, field: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    // Only an escape can smuggle such a character in, so most texts need no second look.
    if (/\\u(?:0000|d[89a-f])/i.test(text)) refuseUnstorable(value, '');
    return value;
  } catch (error) {
    if (error instanceof ApiError) throw error;
    const cause =
      error instanceof RangeError ? 'it is nested too deeply' : errorMessage(error).toWellFormed();
    throw invalid(field, `The ${field} is not valid JSON: ${cause}.`);
  }
}

/** Callers are authenticated in `onRequest`, so a route's guard has run by the time that its body is read. */
function readBody(
  { raw, apiKey, member }: FastifyRequest,
  budget: BodyBudget,
  openLimit = OPEN_LIMIT,
): Promise<Buffer> {
  const workspaceId = (apiKey ?? member)?.workspaceId;
  const limit = workspaceId ? WORKSPACE_LIMIT : openLimit;
  const declared = Number(raw.headers['content-length']);
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const stop = (error?: Error): void => {
      raw.off('data', receive).off('end', stop).off('close', cutShort);
      budget.release(body);
      if (error) reject(error);
      else resolve(Buffer.concat(chunks));
      chunks.length = 0;
    };
    const cutShort = (): void => stop(new BodyCutError());
    const tooLarge = (): void =>
      stop(
        new ApiError(
          'PAYLOAD_TOO_LARGE',
          `A JSON body for this route may be at most ${limit.name}. Send less.`,
        ),
      );
    const body: UnfinishedBody = {
      sender: workspaceId ?? 'anybody',
      drop: () =>
        stop(
          new ApiError('UNAVAILABLE', 'Too many request bodies are arriving at once. Try again shortly.', {
            retryAfterSeconds: 5,
          }),
        ),
    };
    const receive = (chunk: Buffer): void => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > limit.bytes) tooLarge();
      // A body that is whole waits for nothing, so one that comes in a single piece is never dropped.
      else if (size !== declared) budget.hold(body, chunk);
    };
    if (declared > limit.bytes) tooLarge();
    else raw.on('data', receive).on('end', stop).on('close', cutShort);
  });
}

export function acceptJsonBodies(app: FastifyInstance): void {
  const budget = new BodyBudget(MAX_UNFINISHED_BYTES);
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('application/json', async (request: FastifyRequest) => {
    const body = await readBody(request, budget);
    // Some clients declare JSON on every request, with a body or not.
    if (body.length === 0) return undefined;
    if (!isUtf8(body)) throw invalid('body', 'The body is not UTF-8. Send JSON in UTF-8.');
    return parseJson(body.toString().replace(/^\uFEFF/, ''), 'body');
  });
  app.addContentTypeParser('*', async (request: FastifyRequest) => {
    if ((await readBody(request, budget)).length === 0) return undefined;
    throw invalid('body', 'Send the body as JSON, with the header "Content-Type: application/json".');
  });
}

/** For routes whose caller signs the body: they get its exact bytes, up to 1 MiB. */
export function acceptSignedBodies(app: FastifyInstance): void {
  const budget = new BodyBudget(MAX_UNFINISHED_BYTES);
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', (request: FastifyRequest) => readBody(request, budget, WORKSPACE_LIMIT));
}

/** For routes that stream the body themselves, from `requestBytes`. */
export function leaveBodiesUnread(app: FastifyInstance): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', (_request, _body, done) => done(null));
  // React Native and Java leave out the quotes that a boundary such as `ab/cd` needs, and Fastify would refuse that.
  app.addHook('onRequest', ({ raw: { headers } }, _reply, done) => {
    headers['content-type'] &&= headers['content-type'].replace(/(;\s*boundary=)([^";]*[^";\s])/i, '$1"$2"');
    done();
  });
}
