/** WebAuthn credentials. They belong to the public URL's host, so moving the server to another leaves them behind. */
import type * as WebAuthn from '@simplewebauthn/server';
import type { User } from '../../../contract/dashboard/accounts.ts';
import type {
  AddedFactor,
  NewPasskeyRequest,
  Passkey,
  PasskeyAnswer,
} from '../../../contract/dashboard/sign-in.ts';
import { ApiError, invalid, notFound } from '../../../contract/errors.ts';
import { isoTime, MINUTE } from '../../../platform/clock.ts';
import { fromJson, toJson } from '../../../platform/database/codec.ts';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import type { PasskeyRow, SignInStepRow } from '../../../platform/database/tables/sign-in.ts';
import { newId } from '../../../platform/ids.ts';
import { networkOf } from '../../../platform/rate-limits/network-of.ts';
import { takeRate } from '../../../platform/rate-limits/shared-window.ts';
import type { Services } from '../../../platform/services.ts';
import { beginStep, findStep, useStep } from '../sessions/steps.ts';
import { addFactor, type Caller, removeFactor } from './change-factors.ts';

const MAX_PASSKEYS = 20;
const CHALLENGES = { policy: 'passkey-challenges', limit: 300, windowMs: 10 * MINUTE };

const library = (): Promise<typeof WebAuthn> => import('@simplewebauthn/server');
const hostOf = ({ settings }: Services): string => new URL(settings.publicUrl).hostname;
const bytesOf = (encoded: string): Uint8Array<ArrayBuffer> =>
  new Uint8Array(Buffer.from(encoded, 'base64url'));

function rowsOf(db: Executor, userId: string): Promise<PasskeyRow[]> {
  return db.query
    .selectFrom('user_passkeys')
    .selectAll()
    .where('user_id', '=', userId)
    .orderBy('id')
    .execute();
}

function descriptorOf(row: PasskeyRow): { id: string; transports: WebAuthn.AuthenticatorTransportFuture[] } {
  return {
    id: row.credential_id,
    transports: fromJson(row.transports) as WebAuthn.AuthenticatorTransportFuture[],
  };
}

export async function listPasskeys(db: Executor, userId: string): Promise<Passkey[]> {
  return (await rowsOf(db, userId)).map(({ id, name, created_at, last_used_at }) => ({
    id,
    name,
    createdAt: isoTime(created_at),
    lastUsedAt: last_used_at === null ? null : isoTime(last_used_at),
  }));
}

async function newChallenge(
  services: Services,
  kind: SignInStepRow['kind'],
  userId: string | null,
  address: string,
): Promise<Uint8Array<ArrayBuffer>> {
  return services.db.transaction(async (tx) => {
    const cause = 'Too many tries with a passkey.';
    await takeRate(tx, CHALLENGES, { subject: networkOf(address), now: services.clock.now(), cause });
    return bytesOf(await beginStep(services, tx, kind, userId));
  });
}

function challengeIn(clientDataJSON: string): string {
  try {
    return String(JSON.parse(Buffer.from(clientDataJSON, 'base64url').toString()).challenge);
  } catch {
    throw invalid('credential', 'This is not what a browser sends for a passkey.');
  }
}

const expired = (): ApiError => new ApiError('EXPIRED', 'This try with a passkey has expired. Try again.');

/** The challenge that an answer names, and what else it must have signed. */
async function expectationsOf(
  services: Services,
  { clientDataJSON }: { clientDataJSON: string },
  kind: SignInStepRow['kind'],
  userId: string | null,
): Promise<{ step: SignInStepRow; expectedChallenge: string; expectedOrigin: string; expectedRPID: string }> {
  const expectedChallenge = challengeIn(clientDataJSON);
  const step = await findStep(services, expectedChallenge);
  if (step?.kind !== kind || step.user_id !== userId) throw expired();
  return {
    step,
    expectedChallenge,
    expectedOrigin: services.settings.publicUrl,
    expectedRPID: hostOf(services),
  };
}

function checkRoom(passkeys: PasskeyRow[]): void {
  if (passkeys.length >= MAX_PASSKEYS)
    throw new ApiError('INVALID_STATE', `An account may have ${MAX_PASSKEYS} passkeys. Remove one first.`);
}

export async function creationOptions(
  services: Services,
  { user, address }: Caller,
): Promise<WebAuthn.PublicKeyCredentialCreationOptionsJSON> {
  const existing = await rowsOf(services.db, user.id);
  checkRoom(existing);
  return (await library()).generateRegistrationOptions({
    rpName: 'Stowage',
    rpID: hostOf(services),
    userID: new Uint8Array(Buffer.from(user.id)),
    userName: user.email,
    userDisplayName: user.name,
    challenge: await newChallenge(services, 'add-passkey', user.id, address),
    excludeCredentials: existing.map(descriptorOf),
    // A plain security key can do neither, and still serves as a second factor.
    authenticatorSelection: { residentKey: 'preferred', userVerification: 'preferred' },
  });
}

/** Checking an attestation would fetch the revocation lists that its certificates name, and we ask for none. */
async function withoutAttestation(attestationObject: string): Promise<string> {
  const { decodeAttestationObject, isoCBOR } = await import('@simplewebauthn/server/helpers');
  const authData = decodeAttestationObject(bytesOf(attestationObject)).get('authData');
  const bare = new Map<string, string | Uint8Array | Map<string, string>>()
    .set('fmt', 'none')
    .set('attStmt', new Map())
    .set('authData', authData);
  return Buffer.from(isoCBOR.encode(bare)).toString('base64url');
}

export async function addPasskey(
  services: Services,
  caller: Caller,
  { name, credential }: NewPasskeyRequest,
): Promise<AddedFactor> {
  const userId = caller.user.id;
  const { step, ...expected } = await expectationsOf(services, credential.response, 'add-passkey', userId);
  const { transports, clientDataJSON } = credential.response;
  const { verifyRegistrationResponse } = await library();
  const result = await withoutAttestation(credential.response.attestationObject)
    .then((attestationObject) =>
      verifyRegistrationResponse({
        ...expected,
        response: {
          ...credential,
          response: { clientDataJSON, attestationObject },
          clientExtensionResults: {},
        },
        requireUserVerification: false,
      }),
    )
    .catch(() => undefined);
  if (!result?.verified || result.registrationInfo.credential.id !== credential.id)
    throw invalid('credential', `This passkey could not be checked. Add it at ${expected.expectedOrigin}.`);
  const { id, publicKey, counter } = result.registrationInfo.credential;

  return addFactor(services, caller, `the passkey "${name}"`, async (tx) => {
    if (!(await useStep(tx, step))) throw expired();
    checkRoom(await rowsOf(tx, userId));
    const row: PasskeyRow = {
      id: newId(),
      user_id: userId,
      name,
      credential_id: id,
      public_key: Buffer.from(publicKey).toString('base64url'),
      counter,
      transports: toJson(transports),
      created_at: services.clock.now(),
      last_used_at: null,
    };
    const insert = tx.query.insertInto('user_passkeys').values(row);
    const added = await insert
      .onConflict((conflict) => conflict.doNothing())
      .returning('id')
      .execute();
    if (added.length === 0) throw new ApiError('INVALID_STATE', 'This passkey has been added already.');
  });
}

export function removePasskey(services: Services, caller: Caller, id: string): Promise<void> {
  return removeFactor(services, caller, async (tx) => {
    const passkey = tx.query
      .deleteFrom('user_passkeys')
      .where('id', '=', id)
      .where('user_id', '=', caller.user.id);
    const [removed] = await passkey.returning('name').execute();
    if (removed === undefined) throw notFound('passkey', 'It may have been removed already.');
    return `the passkey "${removed.name}"`;
  });
}

/** For the second factor of `user`, or without one for a whole sign-in, where the device must be unlocked. */
export async function requestOptions(
  services: Services,
  user: User | undefined,
  address: string,
): Promise<WebAuthn.PublicKeyCredentialRequestOptionsJSON> {
  return (await library()).generateAuthenticationOptions({
    rpID: hostOf(services),
    challenge: await newChallenge(services, 'use-passkey', user?.id ?? null, address),
    allowCredentials: user && (await rowsOf(services.db, user.id)).map(descriptorOf),
    userVerification: user ? 'preferred' : 'required',
  });
}

export function unknownPasskey(): ApiError {
  return new ApiError(
    'UNAUTHORIZED',
    'This passkey is not accepted. It may have been removed from the account.',
  );
}

/** Checks the answer to `requestOptions` for the same `user`. `use` spends the challenge, if the passkey is still there. */
export async function matchPasskey(
  services: Services,
  user: User | undefined,
  { credential }: PasskeyAnswer,
): Promise<{ userId: string; use(tx: Transaction): Promise<boolean> }> {
  const { step, ...expected } = await expectationsOf(
    services,
    credential.response,
    'use-passkey',
    user?.id ?? null,
  );
  const passkeys = services.db.query.selectFrom('user_passkeys').selectAll();
  const row = await passkeys.where('credential_id', '=', credential.id).executeTakeFirst();
  if (row === undefined || (user && row.user_id !== user.id)) throw unknownPasskey();
  const result = await (await library())
    .verifyAuthenticationResponse({
      ...expected,
      response: { ...credential, clientExtensionResults: {} },
      credential: { id: row.credential_id, publicKey: bytesOf(row.public_key), counter: row.counter },
      requireUserVerification: user === undefined,
    })
    .catch(() => undefined);
  if (!result?.verified) throw unknownPasskey();
  const used = { counter: result.authenticationInfo.newCounter, last_used_at: services.clock.now() };
  return {
    userId: row.user_id,
    async use(tx) {
      const update = tx.query.updateTable('user_passkeys').set(used).where('id', '=', row.id);
      return (await useStep(tx, step)) && (await update.returning('id').execute()).length > 0;
    },
  };
}
