import fastify, { type FastifyBaseLogger, type FastifyReply, type FastifyRequest } from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import { validate as isUuid } from 'uuid';
import type * as z from 'zod';
import { ApiError } from '../../contract/errors.ts';
import { newId } from '../ids.ts';
import type { Services } from '../services.ts';
import { noSuchRoute, sendError, sendProtocolError } from './error-replies.ts';
import { acceptJsonBodies } from './json-body.ts';
import type { Routes } from './routes.ts';
import { validate } from './validation.ts';

const QUIET_ROUTES = new Set(['/healthz', '/readyz', '/metrics']);

function nulInUrl(): ApiError {
  return new ApiError('VALIDATION_ERROR', 'The URL holds a NUL character. Remove it.');
}

/** Who asked, and about what. A parameter that is not an id is left out, since it could be anything. */
function idsOf({ apiKey, member, params }: Partial<FastifyRequest>): Record<string, string | undefined> {
  const { fileId, uploadId } = (params ?? {}) as Record<string, string | undefined>;
  return {
    apiKeyId: apiKey?.apiKeyId,
    tokenId: member?.tokenId,
    userId: member?.userId ?? undefined,
    fileId: isUuid(fileId) ? fileId : undefined,
    uploadId: isUuid(uploadId) ? uploadId : undefined,
  };
}

/** A Fastify with our validation, errors and request log, and no routes yet. */
export function createServer({ settings, log, metrics }: Services): Routes {
  const app = fastify({
    loggerInstance: log as FastifyBaseLogger,
    logController: new fastify.LogController({ disableRequestLogging: true, requestIdLogLabel: 'requestId' }),
    genReqId: newId,
    trustProxy: settings.trustedProxies.length > 0 ? settings.trustedProxies : false,
    // A slow upload may take as long as it needs; only silence ends it.
    requestTimeout: 0,
    connectionTimeout: settings.idleTimeoutSeconds * 1000,
    return503OnClosing: false,
    forceCloseConnections: false,
    routerOptions: { maxParamLength: 512 },
    frameworkErrors: sendError,
    clientErrorHandler: sendProtocolError,
  }).withTypeProvider<ZodTypeProvider>();

  app.setValidatorCompiler<z.ZodType>(({ schema, httpPart }) => (input: unknown) => {
    try {
      return { value: validate(schema, input, httpPart) };
    } catch (error) {
      return { error: error as Error };
    }
  });
  // Replies are typed by their schemas and checked against them in tests, so none is parsed again here.
  app.setSerializerCompiler(() => (reply) => JSON.stringify(reply));
  acceptJsonBodies(app);
  app.setErrorHandler(sendError);
  app.setNotFoundHandler((request, reply) => sendError(noSuchRoute(), request, reply));

  const logRequest = (request: FastifyRequest, reply: FastifyReply): void => {
    // The route's pattern, never the URL: URLs carry signatures and tokens.
    const route = request.routeOptions.url ?? 'unknown';
    const { statusCode: status, elapsedTime } = reply;
    metrics.request(request.method, route, status, elapsedTime / 1000);
    const entry = {
      method: request.method,
      route,
      status,
      ms: Math.round(elapsedTime),
      address: request.ip,
      ...idsOf(request),
    };
    request.log[QUIET_ROUTES.has(route) ? 'debug' : 'info'](entry, 'Request');
  };

  app.addHook('onRequest', (request, reply, done) => {
    reply.raw.setHeader('x-request-id', request.id);
    reply.raw.setHeader('x-content-type-options', 'nosniff');
    done(request.url.includes('%00') ? nulInUrl() : undefined);
  });
  // Before the body is read, or an unknown route would be blamed on its body.
  app.addHook('preParsing', (request, _reply, _body, done) => {
    done(request.is404 ? noSuchRoute() : null);
  });
  app.addHook('onResponse', (request, reply, done) => {
    logRequest(request, reply);
    done();
  });
  return app;
}
