import type { FastifyRequest } from 'fastify';
import { isLoopbackHost } from '../../config/setting-readers.ts';
import type { Settings } from '../../config/settings.ts';
import { ApiError } from '../../contract/errors.ts';
import { isInRanges } from '../address-ranges.ts';
import type { Services } from '../services.ts';

const FORWARDING_HEADERS = [
  'x-forwarded-for',
  'forwarded',
  'x-forwarded-host',
  'x-forwarded-proto',
  'x-real-ip',
];

function isForwarded({ headers }: FastifyRequest): boolean {
  return FORWARDING_HEADERS.some((name) => headers[name] !== undefined);
}

/**
 * Local mode trusts whoever reaches the port, so it refuses any sign that the caller is elsewhere: a tunnel, a
 * proxy, or a web page that rebinds its own name to this machine. Other modes warn of an untrusted proxy.
 */
export function createHostGuard({
  settings,
  log,
}: Services): (request: FastifyRequest) => ApiError | undefined {
  const ownHosts = new Set([settings.publicUrl, settings.cdnUrl].map((url) => new URL(url).host));
  ownHosts.add(`127.0.0.1:${settings.port}`);
  let hasWarned = false;

  return (request) => {
    if (settings.localMode) {
      const isOwnHost = ownHosts.has(request.host) || isLoopbackHost(request.hostname.toLowerCase());
      if (isOwnHost && !isForwarded(request)) return undefined;
      return new ApiError(
        'FORBIDDEN',
        'This server is in local mode and answers only at localhost. To reach it by another name or through a proxy, set STOWAGE_PUBLIC_URL (and STOWAGE_TRUST_PROXY).',
      );
    }
    const peer = request.socket.remoteAddress;
    if (
      !hasWarned &&
      peer !== undefined &&
      isForwarded(request) &&
      !isInRanges(peer, settings.trustedProxies)
    ) {
      hasWarned = true;
      log.warn(
        `Ignoring forwarded headers from ${peer}. If that is your proxy, add it to STOWAGE_TRUST_PROXY.`,
      );
    }
    return undefined;
  };
}

/** The origins at which our own pages are opened. */
export function ownOrigins({ publicUrl, localMode, port }: Settings): string[] {
  const aliases = ['localhost', '127.0.0.1', '[::1]'].map((host) => new URL(`http://${host}:${port}`).origin);
  return localMode ? [publicUrl, ...aliases] : [publicUrl];
}

/**
 * When the CDN has an origin of its own, tells which of the two a request came to, so that neither serves the
 * other's routes. Any other host, such as a process's own address, is neither.
 */
export function createOriginSorter(
  settings: Settings,
): (request: FastifyRequest) => 'cdn' | 'dashboard' | undefined {
  const cdnHost = new URL(settings.cdnUrl).host;
  if (cdnHost === new URL(settings.publicUrl).host) return () => undefined;
  const sides = new Map<string, 'cdn' | 'dashboard'>(
    ownOrigins(settings).map((url) => [new URL(url).host, 'dashboard']),
  );
  sides.set(cdnHost, 'cdn');
  return (request) => sides.get(request.host.toLowerCase().replace(/:(?:80|443)$/, ''));
}
