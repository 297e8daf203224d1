import { randomBytes } from 'node:crypto';
import { sha256Hex } from '../../platform/ids.ts';

/** The token goes into a link, and only its digest into the database. */
export function newLinkToken(): { token: string; tokenHash: string } {
  const token = randomBytes(24).toString('base64url');
  return { token, tokenHash: sha256Hex(token) };
}
