import type { SignInMethod } from '../../../contract/dashboard/sign-in.ts';
import type { Role } from '../../../contract/roles.ts';
import type { Flag, Json, Time } from '../codec.ts';

export interface UserRow {
  id: string;
  /** In lower case. */
  email: string;
  name: string;
  /** Required by better-auth. Nothing depends on it: an invitation's link may be passed on by hand. */
  email_verified: Flag;
  is_administrator: Flag;
  created_at: Time;
  updated_at: Time;
}

export interface InvitationRow {
  id: string;
  project_ids: Json<string[]> | null;
  workspace_id: string;
  email: string;
  role: Role;
  token_hash: string;
  /** Null for the command line. */
  inviter_id: string | null;
  created_at: Time;
  expires_at: Time;
}

export interface AccessTokenRow {
  id: string;
  workspace_id: string;
  /** Null for the command line. */
  maker_id: string | null;
  name: string;
  prefix: string;
  secret_hash: string;
  role: Role;
  /** Null for the whole workspace. */
  project_ids: Json<string[]> | null;
  created_at: Time;
  last_used_at: Time | null;
  expires_at: Time | null;
}

/** better-auth reads the first three, as its user, account and session. */
export interface AccountTables {
  /** `token_hash` is set as the link is mailed. */
  sign_ups: { id: string; email: string; token_hash: string | null; expires_at: Time };
  users: UserRow;
  user_credentials: {
    id: string;
    user_id: string;
    provider_id: string;
    account_id: string;
    password_hash: string | null;
    created_at: Time;
    updated_at: Time;
  };
  /** Kept until it expires. A token is of no use without the signature that its cookie carries. */
  user_sessions: {
    id: string;
    user_id: string;
    token: string;
    /** How the sign-in began. Null in sessions from before there was a choice. */
    method: SignInMethod | null;
    ip_address: string | null;
    user_agent: string | null;
    created_at: Time;
    updated_at: Time;
    expires_at: Time;
  };
  /** Kept until it is used or expires. */
  password_resets: { token_hash: string; user_id: string; expires_at: Time };
  memberships: {
    workspace_id: string;
    user_id: string;
    role: Role;
    /** Null for the whole workspace. */
    project_ids: Json<string[]> | null;
    created_at: Time;
  };
  /** The address that a user has yet to confirm. */
  address_changes: { user_id: string; email: string; token_hash: string; expires_at: Time };
  /** Kept until it is accepted or revoked, or for 30 days after it expires. */
  invitations: InvitationRow;
  /** Kept until it is revoked or its maker leaves, or for 30 days after it expires. */
  access_tokens: AccessTokenRow;
}
