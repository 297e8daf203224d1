import { OperatorError } from '../platform/failures.ts';
import type { Environment } from './environment.ts';
import * as readers from './setting-readers.ts';

export interface StripeSettings {
  secretKey: string;
  webhookSecret: string;
  /** A stand-in's origin, in tests. */
  apiUrl: string | undefined;
  /** Whether the key moves real money. */
  isLive: boolean;
}

function secretLike(pattern: RegExp, expected: string): readers.Reader<string> {
  return { expected, secret: true, read: (text) => (pattern.test(text) ? text : undefined) };
}

/** The key goes with every request, so plain http must not leave the machine. */
function readApiUrl(text: string): string | undefined {
  const origin = readers.webOrigin.read(text);
  const isPrivate =
    origin && (origin.startsWith('https:') || readers.isLoopbackHost(new URL(origin).hostname));
  return isPrivate ? origin : undefined;
}

export function readStripeSettings(env: Environment): StripeSettings | undefined {
  const secretKey = env.get(
    'STOWAGE_STRIPE_SECRET_KEY',
    secretLike(/^[sr]k_(?:test|live)_\w+$/, 'a secret or restricted key, which starts with sk_ or rk_'),
  );
  const webhookSecret = env.get(
    'STOWAGE_STRIPE_WEBHOOK_SECRET',
    secretLike(/^whsec_\S+$/, "the endpoint's signing secret, which starts with whsec_"),
  );
  const apiUrl = env.get('STOWAGE_STRIPE_API_URL', {
    expected: 'a URL with no path: https, or http on loopback',
    read: readApiUrl,
  });
  if (secretKey && webhookSecret)
    return { secretKey, webhookSecret, apiUrl, isLive: secretKey.startsWith('_live_', 2) };
  if (!(secretKey || webhookSecret || apiUrl)) return undefined;
  const missing = secretKey ? 'WEBHOOK_SECRET' : 'SECRET_KEY';
  throw new OperatorError(`STOWAGE_STRIPE_${missing} is required with the other STOWAGE_STRIPE_ settings.`);
}
