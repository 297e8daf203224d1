import type { FastifyRequest } from 'fastify';
import type { Settings } from '../../../config/settings.ts';
import { ApiError } from '../../../contract/errors.ts';
import { ownOrigins } from '../../../platform/http/host-guard.ts';

/** Browsers say where a write comes from. A request that says nothing is from a script, which holds the cookie itself. */
export function refuseOtherOrigins(settings: Settings, { method, headers }: FastifyRequest): void {
  if (method === 'GET' || method === 'HEAD') return;
  const { origin, 'sec-fetch-site': site = 'same-origin' } = headers;
  if (origin === undefined ? site === 'same-origin' : ownOrigins(settings).includes(origin)) return;
  throw new ApiError(
    'FORBIDDEN',
    `This request came from another origin. Open the dashboard at ${settings.publicUrl}, or correct STOWAGE_PUBLIC_URL.`,
  );
}
