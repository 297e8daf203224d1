import { ApiError } from '../contract/errors.ts';
import { errorCode, errorMessage, OperatorError } from '../platform/failures.ts';
import { createServer } from '../platform/http/create-server.ts';
import { noSuchRoute } from '../platform/http/error-replies.ts';
import { createHostGuard, createOriginSorter } from '../platform/http/host-guard.ts';
import type { Routes } from '../platform/http/routes.ts';
import type { RingWatch } from '../platform/keys/ring-watch.ts';
import type { Services } from '../platform/services.ts';
import { mountApi } from './api-role.ts';
import { mountEdge } from './edge-role.ts';
import { healthRoutes } from './health-routes.ts';
import type { MetricsEndpoint } from './metrics/index.ts';
import type { ServerRole } from './roles.ts';

/** Requests under way get this long to finish; with the queue's own wait, it fits in a usual 30 s stop. */
const DRAIN_MS = 20_000;

/** Listens, and returns the function that drains and stops the server. */
export async function startHttpServer(
  services: Services,
  roles: ReadonlySet<ServerRole>,
  metrics: MetricsEndpoint,
  ringWatch: RingWatch,
): Promise<() => Promise<void>> {
  const app = createServer(services);
  const guardHost = createHostGuard(services);
  const sideOf = createOriginSorter(services.settings);
  let isStopping = false;

  app.addHook('onRequest', (request, _reply, done) => done(isStopping ? shuttingDown() : guardHost(request)));
  healthRoutes(app, services);
  metrics.mount(app, services);

  const mountUnlessOn = async (side: 'cdn' | 'dashboard', mount: typeof mountApi): Promise<void> => {
    await app.register(async (routes: Routes) => {
      routes.addHook('onRequest', (request, _reply, done) =>
        sideOf(request) === side ? done(noSuchRoute()) : ringWatch.whenFresh(() => done()),
      );
      await mount(routes, services);
    });
  };
  if (roles.has('api')) await mountUnlessOn('cdn', mountApi);
  if (roles.has('edge')) await mountUnlessOn('dashboard', mountEdge);
  await listen(app, services);

  return async () => {
    isStopping = true;
    const closingIdle = setInterval(() => app.server.closeIdleConnections(), 50);
    const cuttingOff = setTimeout(() => app.server.closeAllConnections(), DRAIN_MS);
    await new Promise((resolve) => app.server.close(resolve));
    await app.close();
    clearInterval(closingIdle);
    clearTimeout(cuttingOff);
  };
}

function shuttingDown(): ApiError {
  return new ApiError('UNAVAILABLE', 'The server is shutting down. Try again shortly.', {
    retryAfterSeconds: 2,
  });
}

async function listen(app: Routes, { settings: { host, port } }: Services): Promise<void> {
  await app.ready();
  try {
    // Not `app.listen`, which opens further servers for `localhost` that a drain would miss.
    await new Promise<void>((resolve, reject) => {
      app.server
        .once('error', reject)
        .listen({ host: host === 'localhost' ? '127.0.0.1' : host, port, backlog: 2048 }, resolve);
    });
  } catch (error) {
    await app.close();
    throw new OperatorError(
      errorCode(error) === 'EADDRINUSE'
        ? `Port ${port} is already in use on ${host}. Stop what is using it, or set another STOWAGE_PORT.`
        : `Cannot listen on ${host} port ${port} (${errorMessage(error)}). Check STOWAGE_HOST and STOWAGE_PORT.`,
    );
  }
}
