import { OperatorError } from '../platform/failures.ts';
import type { Environment } from './environment.ts';
import * as readers from './setting-readers.ts';

export interface OidcSettings {
  issuer: string;
  clientId: string;
  clientSecret: string;
  /** Nobody signs in any other way. */
  isOnly: boolean;
}

function readIssuer(text: string): string | undefined {
  if (!URL.canParse(text)) return undefined;
  const { protocol, hostname, username, password, search, hash, pathname } = new URL(text);
  const isPrivate = protocol === 'https:' || (protocol === 'http:' && readers.isLoopbackHost(hostname));
  // Given the document's own address, the client would not check whose it is.
  const isPlain = !(username || password || search || hash || pathname.includes('/.well-known/'));
  return isPrivate && isPlain ? text : undefined;
}

export function readOidcSettings(env: Environment): OidcSettings | undefined {
  const issuer = env.get('STOWAGE_OIDC_ISSUER', {
    expected: "the provider's https URL, such as https://accounts.google.com, without /.well-known/",
    read: readIssuer,
  });
  const clientId = env.get('STOWAGE_OIDC_CLIENT_ID', readers.anyText);
  const clientSecret = env.get('STOWAGE_OIDC_CLIENT_SECRET', readers.anyText);
  const isOnly = env.get('STOWAGE_OIDC_ONLY', readers.oneOf(['true', 'false'])) === 'true';
  if (issuer && clientId && clientSecret) return { issuer, clientId, clientSecret, isOnly };
  if (!(issuer || clientId || clientSecret || isOnly)) return undefined;
  const missing = issuer ? `CLIENT_${clientId ? 'SECRET' : 'ID'}` : 'ISSUER';
  throw new OperatorError(`STOWAGE_OIDC_${missing} is required with the other STOWAGE_OIDC_ settings.`);
}
