/** Serves the single-page applications that the build leaves in `dist/web/<app>`. */
import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import type { FastifyReply } from 'fastify';
import type { Settings } from '../../config/settings.ts';
import { ApiError } from '../../contract/errors.ts';
import { errorCode } from '../failures.ts';
import { builtFile } from '../package-root.ts';
import { noSuchRoute } from './error-replies.ts';
import type { Routes } from './routes.ts';

const ASSET_TYPES: Record<string, string> = {
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
};

async function readBuilt(path: string): Promise<Buffer | undefined> {
  try {
    return await readFile(builtFile(`web/${path}`));
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

function policyOf({ cdnUrl }: Settings, nonce: string): string {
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
    "frame-ancestors 'none'",
  ].join('; ');
}

/** Sends the application's `index.html` under a strict policy, with a fresh nonce for each `__CSP_NONCE__`. */
export async function sendPage(
  reply: FastifyReply,
  settings: Settings,
  app: string,
  edit: (html: string) => string = (html) => html,
): Promise<FastifyReply> {
  const html = await readBuilt(`${app}/index.html`);
  if (html === undefined)
    throw new ApiError('NOT_FOUND', 'This page has not been built. Run `npm run build`.');
  const nonce = randomBytes(16).toString('base64');
  return reply
    .headers({
      'cache-control': 'no-store',
      'content-security-policy': policyOf(settings, nonce),
      'cross-origin-opener-policy': 'same-origin',
      // A page's address can hold a token. `no-referrer` would also blank the Origin header of its writes.
      'referrer-policy': 'strict-origin',
      'x-frame-options': 'DENY',
      'x-robots-tag': 'noindex',
    })
    .type('text/html; charset=utf-8')
    .send(edit(html.toString().replaceAll('__CSP_NONCE__', nonce)));
}

/** Serves the application's `assets/` under `prefix`. Their names hold a hash, so they are cached for ever. */
export function serveAssets(routes: Routes, prefix: string, app: string): void {
  // Holds only files that exist, so the build bounds it.
  const assets = new Map<string, { plain: Buffer; gzipped: Buffer }>();

  routes.get<{ Params: { name: string } }>(
    `${prefix}/:name`,
    async ({ params: { name }, headers }, reply) => {
      const type = ASSET_TYPES[extname(name)];
      if (type === undefined || !/^\w[\w.-]{0,200}$/.test(name)) throw noSuchRoute();
      const key = name.toLowerCase();
      let asset = assets.get(key);
      if (asset === undefined) {
        const plain = await readBuilt(`${app}/assets/${name}`);
        if (plain === undefined) throw noSuchRoute();
        asset = { plain, gzipped: await promisify(gzip)(plain) };
        assets.set(key, asset);
      }
      reply
        .type(type)
        .headers({ 'cache-control': 'public, max-age=31536000, immutable', vary: 'accept-encoding' });
      if (!/\bgzip\b(?!;\s*q=0(?![.\d]))/.test(String(headers['accept-encoding']))) return asset.plain;
      return reply.header('content-encoding', 'gzip').send(asset.gzipped);
    },
  );
}
