import * as z from 'zod';
import { ROLES, type Role } from '../roles.ts';
import { id, label, timestamp } from '../schemas/common.ts';
import { expected } from '../schemas/expected.ts';
import { newApiKey } from '../schemas/keys.ts';
import { accountEmail, newPassword } from './accounts.ts';

const wantedProjects = newApiKey.shape.projectIds.describe(
  'With these, the person sees no other project, and nothing about the whole workspace. Not for an owner.',
);
const projectIds = z.array(id).nullable().describe('Null for the whole workspace.');

/** What is left out stays as it is, except that a new owner loses their limit. */
export const roleChange = z
  .object({ role: z.enum(ROLES).optional(), projectIds: wantedProjects, expected })
  .refine((change) => change.role !== undefined || change.projectIds !== undefined, {
    path: ['role'],
    error: 'Give a role, projectIds or both',
  });
export type RoleChange = z.output<typeof roleChange>;

export const newInvitation = z.object({
  role: z.enum(ROLES),
  email: accountEmail,
  projectIds: wantedProjects,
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
    projectIds,
    joinedAt: timestamp,
  })
  .meta({ id: 'TeamMember' });
export type TeamMember = z.output<typeof teamMember>;

export const invitation = z
  .object({
    id,
    email: z.string(),
    role: z.enum(ROLES),
    projectIds,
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
  isLimited: boolean;
  workspaceName: string;
  hasAccount: boolean;
}
