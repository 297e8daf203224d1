import { ApiError } from '../../../contract/errors.ts';
import type { Executor } from '../../../platform/database/database.ts';
import type { Services } from '../../../platform/services.ts';
import type { Signer } from '../../../platform/signing/signer.ts';
import { hasUsers } from './users.ts';

/** Derived, not stored, so that every process prints the same link. It is spent once there is an account. */
function setupToken(signer: Signer): string {
  return signer.key('setup-link').toString('base64url');
}

export async function setupLink(services: Services): Promise<string | undefined> {
  if (await hasUsers(services.db)) return undefined;
  return `${services.settings.publicUrl}/setup?token=${setupToken(services.signer.current)}`;
}

export async function checkSetupToken(services: Services, db: Executor, token: string): Promise<void> {
  if (await hasUsers(db)) {
    throw new ApiError('EXPIRED', 'This server has been set up already. Sign in, or ask for an invitation.');
  }
  if (!services.signer.recognises(token, setupToken)) {
    throw new ApiError(
      'UNAUTHORIZED',
      'This is not the set-up link. Use the one that the server prints when it starts.',
    );
  }
}
