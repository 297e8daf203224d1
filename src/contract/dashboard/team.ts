import * as z from 'zod';
import { ROLES, type Role } from '../roles.ts';
import { id, label, timestamp } from '../schemas/common.ts';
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

export const teamMember = z
  .object({
    id: id.describe("The user's."),
    email: z.string(),
    name: z.string(),
    role: z.enum(ROLES),
    joinedAt: timestamp,
  })
  .meta({ id: 'TeamMember' });
export type TeamMember = z.output<typeof teamMember>;

export const invitation = z
  .object({
    id,
    email: z.string(),
    role: z.enum(ROLES),
    status: z.enum(['pending', 'expired']),
    createdAt: timestamp,
    expiresAt: timestamp,
  })
  .meta({ id: 'Invitation' });
export type Invitation = z.output<typeof invitation>;

export const issuedInvitation = z.object({
  invitation,
  link: z.string().describe('Shown only in this reply: just its digest is kept.'),
  mail: z.object({ status: z.enum(['sent', 'failed', 'skipped']), error: z.string().nullable() }),
});
export type IssuedInvitation = z.output<typeof issuedInvitation>;

/** What the holder of the link is told. */
export interface InvitationPreview {
  email: string;
  role: Role;
  workspaceName: string;
  hasAccount: boolean;
}
