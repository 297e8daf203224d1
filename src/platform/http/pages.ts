/** Serves the single-page applications that the build leaves in `dist/web/<app>`. */
import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import type { FastifyReply } from 'fastify';
import type { Settings } from '../../config/settings.ts';
import { ApiError } from '../../contract/errors.ts';
import { errorCode } from '../failures.ts';
import { builtFile } from '../package-root.ts';
import type { Routes } from './routes.ts';

function policyOf({ cdnUrl }: Settings, nonce: string, framers: string[]): string {
  const files = `'self' ${new URL(cdnUrl).origin}`;
  return [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    "font-src 'self'",
    `img-src ${files} blob: data:`,
    `connect-src ${files}`,
    `media-src ${files}`,
    `frame-src ${files}`,
    "base-uri 'none'",
    "form-action 'self'",
    `frame-ancestors ${framers.join(' ') || "'none'"}`,
  ].join('; ');
}

/**
 * Sends the application's `index.html` under a strict policy, with a fresh nonce for each `__CSP_NONCE__`.
 * Only the origins in `framers` may show it in a frame.
 */
export async function sendPage(
  reply: FastifyReply,
  settings: Settings,
  app: string,
  edit: (html: string) => string = (html) => html,
  framers: string[] = [],
): Promise<FastifyReply> {
  const html = await readFile(builtFile(`web/${app}/index.html`), 'utf8').catch((error: unknown) => {
    if (errorCode(error) !== 'ENOENT') throw error;
    throw new ApiError('NOT_FOUND', 'This page has not been built. Run `npm run build`.');
  });
  const nonce = randomBytes(16).toString('base64');
  return reply
    .headers({
      'cache-control': 'no-store',
      'content-security-policy': policyOf(settings, nonce, framers),
      'cross-origin-opener-policy': 'same-origin',
      // A page's address can hold a token. `no-referrer` would also blank the Origin header of its writes.
      'referrer-policy': 'strict-origin',
      // It cannot name origins.
      ...(framers.length === 0 && { 'x-frame-options': 'DENY' }),
      'x-robots-tag': 'noindex',
    })
    .type('text/html; charset=utf-8')
    .send(edit(html.replaceAll('__CSP_NONCE__', nonce)));
}

/** Serves the application's `assets/` under `prefix`. Their names hold a hash, so they are cached for ever. */
export function serveAssets(routes: Routes, prefix: string, app: string): void {
  routes.register(async (assets) => {
    await assets.register(import('@fastify/static'), {
      root: fileURLToPath(builtFile(`web/${app}/assets`)),
      // Its own route would answer a shortage of descriptors with 403.
      serve: false,
      suppressWarning: true,
      preCompressed: true,
      immutable: true,
      maxAge: '1y',
      acceptRanges: false,
      etag: false,
      lastModified: false,
    });
    assets.get<{ Params: { name: string } }>(`${prefix}/:name(^\\w[\\w.-]*$)`, ({ params }, reply) =>
      reply.sendFile(params.name),
    );
  });
}
