/** The SDK of this very build, for anyone: the package for `npm install`, and `<stowage-uploader>` for a script tag. */
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import fastifyStatic from '@fastify/static';
import { ApiError } from '../contract/errors.ts';
import type { Routes } from '../platform/http/routes.ts';
import { builtFile } from '../platform/package-root.ts';

const FILES = ['stowage-sdk.tgz', 'uploader.js'];

export async function sdkRoutes(routes: Routes): Promise<void> {
  await routes.register(fastifyStatic, {
    root: fileURLToPath(builtFile('sdk')),
    serve: false,
    suppressWarning: true,
    preCompressed: true,
    cacheControl: false,
    acceptRanges: false,
  });
  for (const name of FILES) {
    routes.get(`/sdk/${name}`, (_request, reply) => {
      if (!existsSync(builtFile(`sdk/${name}`)))
        throw new ApiError('NOT_FOUND', 'The SDK has not been built. Run `npm run build`.');
      return reply
        .headers({
          // The address outlasts an upgrade, so a copy must be checked before it is used.
          'cache-control': 'no-cache',
          'access-control-allow-origin': '*',
          'cross-origin-resource-policy': 'cross-origin',
        })
        .sendFile(name);
    });
  }
}
