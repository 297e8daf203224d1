/**
 * Gives `sslmode` the meaning that it has in psql. The driver alone reads every mode as `verify-full`, which a private
 * certificate cannot pass. So that no checkable server goes unchecked, the strictest mode is tried first, and a
 * server that has once passed it is held to it.
 */
import { createHash } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { errorCode, errorMessage } from '../../failures.ts';
import { connectionOptions } from './pool.ts';

/** Each mode, as the driver spells it. Of a repeated parameter it reads the last. */
const MODES = {
  verified: 'sslmode=verify-full',
  anyName: 'sslmode=verify-ca&uselibpqcompat=true',
  unverified: 'sslmode=no-verify',
  plain: 'sslmode=disable',
  asGiven: '',
};
type Mode = keyof typeof MODES;

const CERTIFICATE_CODES = /CERT|UNABLE_TO_VERIFY|INVALID_CA|INVALID_PURPOSE/;
const NO_TLS_OFFERED = /does not support SSL/;
/** As PostgreSQL, PgBouncer and hosted services word it. */
const TLS_DEMANDED = /no encryption|SSL off|SSL (connection is )?required|connection is insecure/i;

const NOT_VERIFIED =
  "The database's certificate is from an unknown authority or for another name, so the connection is encrypted but the server is not verified. Add sslrootcert=/path/to/ca.pem to STOWAGE_DATABASE_URL.";

export interface SettledUrl {
  /** Leaves the driver no choice, so that every later connection is as safe as the first. */
  url: string;
  warning: string | undefined;
}

function modesToTry({ hostname, searchParams: given }: URL): Mode[] {
  if (given.has('uselibpqcompat')) return ['asGiven'];
  if (/^(\/|%2f)/i.test(given.get('host') ?? hostname)) return ['plain'];
  const hasAuthority = given.has('sslrootcert');
  const encrypted: Mode[] = ['verified', hasAuthority ? 'anyName' : 'unverified'];
  switch (given.get('sslmode')) {
    case 'verify-ca':
      return hasAuthority ? encrypted : ['verified'];
    case 'require':
      return encrypted;
    case 'allow':
    case 'prefer':
      return [...encrypted, 'plain'];
    case null:
      return ['asGiven', ...encrypted];
    default:
      return ['asGiven'];
  }
}

function mayTryNext(failed: Mode, next: Mode, error: unknown): boolean {
  if (failed === 'asGiven') return TLS_DEMANDED.test(errorMessage(error));
  if (NO_TLS_OFFERED.test(errorMessage(error))) return true;
  return next !== 'plain' && CERTIFICATE_CODES.test(errorCode(error) ?? '');
}

function withMode(url: string, mode: Mode): string {
  return mode === 'asGiven' ? url : `${url}${url.includes('?') ? '&' : '?'}${MODES[mode]}`;
}

async function tryConnecting(url: string): Promise<void> {
  const client = new pg.Client(connectionOptions(url)).on('error', () => {});
  try {
    await client.connect();
    await client.end();
  } finally {
    client.connection.stream.destroy();
  }
}

/** The file whose presence says that this server's certificate has been verified. */
function markerPath({ host, searchParams }: URL, dataDir: string): string {
  const server = createHash('sha256').update(`${host} ${searchParams.get('host')}`);
  return join(dataDir, `database-verified-${server.digest('hex').slice(0, 12)}`);
}

export async function settleTls(given: string, dataDir: string | undefined): Promise<SettledUrl> {
  const [first = 'asGiven', ...weaker] = modesToTry(new URL(given));
  if (weaker.length === 0) return { url: withMode(given, first), warning: undefined };

  const marker = dataDir && markerPath(new URL(given), dataDir);
  async function firstThatConnects(mode: Mode, [next, ...rest]: Mode[]): Promise<Mode> {
    try {
      await tryConnecting(withMode(given, mode));
      return mode;
    } catch (error) {
      if (next === undefined || !mayTryNext(mode, next, error)) throw error;
      if (mode !== 'verified' || !marker || !existsSync(marker)) return firstThatConnects(next, rest);
      throw new Error(
        `its certificate passed the check before, and fails it now (${errorMessage(error)}). If you expect that, delete ${marker}`,
      );
    }
  }
  const mode = await firstThatConnects(first, weaker);
  if (mode === 'verified' && marker) writeFileSync(marker, '', { mode: 0o600 });
  return { url: withMode(given, mode), warning: mode === 'unverified' ? NOT_VERIFIED : undefined };
}
