import { existsSync } from 'node:fs';
import { OperatorError } from '../platform/failures.ts';
import type { Environment } from './environment.ts';
import { anyText, serviceUrl } from './setting-readers.ts';

/** Where Debian, Red Hat, SUSE, and Alpine or macOS keep the authorities that they trust. */
const SYSTEM_AUTHORITIES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];
const SYSTEM_ROOT = /(?<=[?&])sslrootcert=system(?=&|$)/;

/** Reads a URL as psql does, and rewrites the forms that the driver does not know. */
export function readDatabaseUrl(env: Environment): string | undefined {
  const plain = serviceUrl('postgres://user:password@host/database', 'postgres:', 'postgresql:');
  const url = env.get('STOWAGE_DATABASE_URL', {
    ...plain,
    // psql lets the host be left out after a user or before a port. A `host` parameter overrides this one.
    read: (text) =>
      plain.read(text) ??
      plain.read(text.replace(/^(\w+:\/\/(?:[^/?]*@)?)(?=(:\d+)?([/?]|$))/, '$1localhost')),
  });
  return url !== undefined && SYSTEM_ROOT.test(url) ? withSystemAuthorities(url, env) : url;
}

function withSystemAuthorities(url: string, env: Environment): string {
  // Anyone can get a certificate from a public authority, so one means nothing unless its name is checked.
  if ((new URL(url).searchParams.get('sslmode') ?? 'verify-full') !== 'verify-full')
    throw new OperatorError('In STOWAGE_DATABASE_URL, sslrootcert=system needs sslmode=verify-full.');
  const file = env.get('SSL_CERT_FILE', anyText) ?? SYSTEM_AUTHORITIES.find((path) => existsSync(path));
  // Without such a file, as on Windows, Node's own list serves.
  const authorities = file === undefined ? '' : `&sslrootcert=${encodeURIComponent(file)}`;
  return url.replace(SYSTEM_ROOT, () => `sslmode=verify-full${authorities}`);
}
