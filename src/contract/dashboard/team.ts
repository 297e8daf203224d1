import * as z from 'zod';
import { ROLES, type Role } from '../roles.ts';
import { label } from '../schemas/common.ts';
import { expected } from '../schemas/expected.ts';
import { accountEmail, newPassword } from './accounts.ts';

export const roleChange = z.object({ role: z.enum(ROLES), expected });
export type RoleChange = z.output<typeof roleChange>;

export const newInvitation = z.object({
  role: z.enum(ROLES),
  email: accountEmail,
  sendMail: z.boolean().default(true),
});
export type NewInvitation = z.output<typeof newInvitation>;

/** Somebody who has an account sends neither, and is signed in instead. */
export const invitationAnswer = z.object({ name: label.optional(), password: newPassword.optional() });

export interface TeamMember {
  /** The user's. */
  id: string;
  email: string;
  name: string;
  role: Role;
  joinedAt: string;
}

export interface Invitation {
  id: string;
  email: string;
  role: Role;
  status: 'pending' | 'expired';
  createdAt: string;
  expiresAt: string;
}

export interface IssuedInvitation {
  invitation: Invitation;
  /** Shown only now: just its digest is kept. */
  link: string;
  mail: { status: 'sent' | 'failed' | 'skipped'; error: string | null };
}

/** What the holder of the link is told. */
export interface InvitationPreview {
  email: string;
  role: Role;
  workspaceName: string;
  hasAccount: boolean;
}
