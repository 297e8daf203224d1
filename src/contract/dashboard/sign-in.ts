import * as z from 'zod';
import { label } from '../schemas/common.ts';

export type SignInMethod = 'password' | 'passkey' | 'oidc';

/** What the pages may offer somebody who is not signed in. */
export interface SignInOptions {
  /** Present where anybody may sign up. */
  signUp?: true;
  passwords: boolean;
  /** The provider's host. */
  singleSignOn: string | null;
}

/** Why single sign-on sent somebody back to the sign-in page. Only these names travel in its URL. */
export type OidcProblem =
  'unavailable' | 'interrupted' | 'denied' | 'unverified' | 'uninvited' | 'other-person';

/** Somebody who has no password leaves it out, and must have signed in a moment ago. */
export const confirmation = z.object({ password: z.string().optional() });

export const codeRequest = z.object({ code: z.string().max(100) });

const encoded = (max: number): z.ZodString =>
  z
    .string()
    .max(max)
    .regex(/^[\w-]+$/, 'Give base64url text');

const credential = z.object({ id: encoded(1400), rawId: encoded(1400), type: z.literal('public-key') });

/** WebAuthn's RegistrationResponseJSON, as far as it is read. */
export const newPasskeyRequest = z.object({
  name: label,
  credential: credential.extend({
    response: z.object({
      clientDataJSON: encoded(4000),
      attestationObject: encoded(30_000),
      transports: z
        .array(z.string().regex(/^[a-z-]{1,20}$/, 'Give a WebAuthn transport'))
        .max(10)
        .default([]),
    }),
  }),
});
export type NewPasskeyRequest = z.output<typeof newPasskeyRequest>;

/** WebAuthn's AuthenticationResponseJSON, as far as it is read. */
export const passkeyAnswer = z.object({
  credential: credential.extend({
    response: z.object({
      clientDataJSON: encoded(4000),
      authenticatorData: encoded(4000),
      signature: encoded(8000),
    }),
  }),
});
export type PasskeyAnswer = z.output<typeof passkeyAnswer>;

/** A sign-in that waits for its second factor. */
export interface PendingSignIn {
  email: string;
  totp: boolean;
  passkey: boolean;
}

export interface Passkey {
  id: string;
  name: string;
  createdAt: string;
  lastUsedAt: string | null;
}

export interface AccountSecurity {
  /** False too while the server takes no passwords. */
  hasPassword: boolean;
  totp: boolean;
  passkeys: Passkey[];
  recoveryCodesLeft: number;
}

/** The codes come with the first factor, and are null after that. */
export interface AddedFactor {
  recoveryCodes: string[] | null;
}

export interface BrowserSession {
  id: string;
  isCurrent: boolean;
  method: SignInMethod;
  address: string | null;
  userAgent: string | null;
  createdAt: string;
}

export const secondFactorRuleChange = z.object({ required: z.boolean() });

export const secondFactorRule = z
  .object({
    required: z.boolean(),
    membersWithout: z.array(z.string()).describe('The addresses of members who have none: the first 100.'),
  })
  .meta({ id: 'SecondFactorRule' });
export type SecondFactorRule = z.output<typeof secondFactorRule>;
