// Preloaded into a server, it logs every route that Fastify is given, wherever and however it is mounted.
import { subscribe } from 'node:diagnostics_channel';

subscribe('fastify.initialization', ({ fastify }) => {
  fastify.addHook('onRoute', ({ method, url }) => {
    for (const each of [method].flat())
      process.stderr.write(`${JSON.stringify({ mounted: `${each} ${url}` })}\n`);
  });
});
