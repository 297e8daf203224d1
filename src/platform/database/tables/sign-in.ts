import type { Json, Time } from '../codec.ts';

export interface PasskeyRow {
  id: string;
  user_id: string;
  name: string;
  credential_id: string;
  /** A COSE key, in base64url. */
  public_key: string;
  counter: number;
  transports: Json<string[]>;
  created_at: Time;
  last_used_at: Time | null;
}

export interface SignInStepRow {
  token_hash: string;
  /** `password` and `oidc`: that much is proved, and the second factor is owed. The others are WebAuthn challenges. */
  kind: 'password' | 'oidc' | 'add-passkey' | 'use-passkey';
  user_id: string | null;
  expires_at: Time;
}

/** A user's rows are kept until they or the operator remove them, or the account goes. */
export interface SignInTables {
  user_totp: {
    user_id: string;
    sealed_secret: string;
    /** The period of the last code that was taken. No code works twice. */
    last_step: number;
    /** Null until the app has shown a right code, and until then it is no factor. */
    confirmed_at: Time | null;
  };
  user_recovery_codes: { user_id: string; code_hash: string };
  user_passkeys: PasskeyRow;
  /** Who a user is at an OpenID provider. */
  user_identities: { issuer: string; subject: string; user_id: string };
  /** Kept until it is used or expires. */
  sign_in_steps: SignInStepRow;
  /** The workspaces that require a second factor. */
  second_factor_rules: { workspace_id: string };
}
