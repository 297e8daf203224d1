import { isUtf8 } from 'node:buffer';
import type { FastifyInstance } from 'fastify';
import { ApiError, invalid } from '../../contract/errors.ts';
import { errorMessage } from '../failures.ts';

export const MAX_JSON_BYTES = 1024 * 1024;

/** Neither database can keep a NUL or half a surrogate pair. */
export function isStorableText(text: string): boolean {
  return !text.includes('\0') && text.isWellFormed();
}

function refuseUnstorable(key: string, value: unknown): unknown {
  if (isStorableText(key) && (typeof value !== 'string' || isStorableText(value))) return value;
  const field = JSON.stringify(key.slice(0, 100)).slice(1, -1) || 'body';
  throw invalid(field, `${field} holds a NUL control character or a lone surrogate. Remove it.`);
}

/** Parses JSON from a caller, or throws a validation error about `field`. */
export function parseJson(text: string, field: string): unknown {
  try {
    // Only an escape can smuggle such a character in, so most texts need no second look.
    return JSON.parse(text, /\\u(?:0000|d[89a-f])/i.test(text) ? refuseUnstorable : undefined);
  } catch (error) {
    if (error instanceof ApiError) throw error;
    const cause =
      error instanceof RangeError ? 'it is nested too deeply' : errorMessage(error).toWellFormed();
    throw invalid(field, `The ${field} is not valid JSON: ${cause}.`);
  }
}

export function acceptJsonBodies(app: FastifyInstance): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser(
    'application/json',
    { parseAs: 'buffer' },
    async (_request: unknown, body: Buffer) => {
      // Some clients declare JSON on every request, with a body or not.
      if (body.length === 0) return undefined;
      if (!isUtf8(body)) throw invalid('body', 'The body is not UTF-8. Send JSON in UTF-8.');
      return parseJson(body.toString().replace(/^\uFEFF/, ''), 'body');
    },
  );
  app.addContentTypeParser('*', { parseAs: 'buffer' }, async (_request: unknown, body: Buffer) => {
    if (body.length === 0) return undefined;
    throw invalid('body', 'Send the body as JSON, with the header "Content-Type: application/json".');
  });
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
