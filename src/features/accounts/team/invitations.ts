import type { Invitation, IssuedInvitation, NewInvitation } from '../../../contract/dashboard/team.ts';
import { ApiError, notFound } from '../../../contract/errors.ts';
import type { Page, PageQuery } from '../../../contract/schemas/common.ts';
import { DAY, HOUR, isoTime } from '../../../platform/clock.ts';
import { readCursor, toPage } from '../../../platform/database/pages.ts';
import type { InvitationRow } from '../../../platform/database/tables/accounts.ts';
import { errorMessage } from '../../../platform/failures.ts';
import type { Actor } from '../../../platform/http/routes.ts';
import { newId } from '../../../platform/ids.ts';
import { composeMail } from '../../../platform/mailer/compose-mail.ts';
import { takeRate } from '../../../platform/rate-limits/shared-window.ts';
import type { Services } from '../../../platform/services.ts';
import { recordAudit } from '../../audit/index.ts';
import { getWorkspace } from '../../workspaces/index.ts';
import { newLinkToken } from '../link-tokens.ts';
import { findUser } from '../users/users.ts';
import { mailedToken } from './mailed-invitations.ts';
import { membershipOf } from './memberships.ts';
import { checkedLimit, describeLimit, readLimit, storedLimit } from './project-limits.ts';
import { checkMayAssign, lockedRoleOf } from './team-rules.ts';

const LIFE_DAYS = 7;
const PER_WORKSPACE = { policy: 'invitations', limit: 100, windowMs: HOUR };

function toInvitation(row: InvitationRow, now: number): Invitation {
  const { id, email, role, project_ids, created_at, expires_at } = row;
  const status = expires_at > now ? 'pending' : 'expired';
  return {
    id,
    email,
    role,
    projectIds: readLimit(project_ids),
    status,
    createdAt: isoTime(created_at),
    expiresAt: isoTime(expires_at),
  };
}

/** By address. */
export async function listInvitations(
  { db, clock }: Services,
  workspaceId: string,
  { limit, cursor }: PageQuery,
): Promise<Page<Invitation>> {
  const [after] = readCursor<[string]>(cursor, 'string') ?? [''];
  const invitations = db.query.selectFrom('invitations').selectAll().where('workspace_id', '=', workspaceId);
  const rows = await invitations
    .where('email', '>', after)
    .orderBy('email')
    .limit(limit + 1)
    .execute();
  return toPage(
    rows,
    limit,
    ({ email }) => [email],
    (row) => toInvitation(row, clock.now()),
  );
}

async function mailInvitation(
  { db, mailer }: Services,
  actor: Actor,
  { email, role, projectIds }: Invitation,
  link: string,
): Promise<IssuedInvitation['mail']> {
  const { name } = await getWorkspace(db, actor.workspaceId);
  const inviter = actor.userId === null ? 'The operator of this server' : actor.label;
  const limit = projectIds ? ` in ${describeLimit(projectIds)}` : '';
  const mail = composeMail({
    to: email,
    subject: `Join ${name} on Stowage`,
    heading: `Join ${name}`,
    paragraphs: [
      `${inviter} has invited you to the workspace "${name}" on Stowage, with the role ${role}${limit}.`,
    ],
    button: { label: 'Accept the invitation', url: link },
    footnote: `The link works once, for ${LIFE_DAYS} days. If you did not expect it, ignore this mail.`,
  });
  try {
    await mailer.send(mail);
    return { status: 'sent', error: null };
  } catch (error) {
    return { status: 'failed', error: errorMessage(error) };
  }
}

/** Replaces any earlier invitation of the address. It stands even if the mail fails: the link can be passed on. */
export async function invite(
  services: Services,
  actor: Actor,
  wanted: NewInvitation,
): Promise<IssuedInvitation> {
  const { email, role } = wanted;
  const { workspaceId } = actor;
  const projectIds = await checkedLimit(services.db, actor, wanted);
  const { token, tokenHash } = newLinkToken();
  const now = services.clock.now();
  const row: InvitationRow = {
    id: newId(),
    workspace_id: workspaceId,
    email,
    role,
    project_ids: storedLimit(projectIds),
    token_hash: tokenHash,
    inviter_id: actor.userId,
    created_at: now,
    expires_at: now + LIFE_DAYS * DAY,
  };
  await services.db.transaction(async (tx) => {
    const own = await lockedRoleOf(tx, actor);
    const replaced = await tx.query
      .deleteFrom('invitations')
      .where('workspace_id', '=', workspaceId)
      .where('email', '=', email)
      .returning('role')
      .execute();
    checkMayAssign(own, role, ...replaced.map((earlier) => earlier.role));
    const user = await findUser(tx, 'email', email);
    if (user && (await membershipOf(tx, workspaceId, user.id))) {
      throw new ApiError('INVALID_STATE', `${email} is already a member. Change their role instead.`);
    }
    await takeRate(tx, PER_WORKSPACE, {
      subject: workspaceId,
      now,
      cause: 'Too many invitations in an hour.',
    });
    await tx.query.insertInto('invitations').values(row).execute();
    await recordAudit(services, tx, actor, {
      action: 'invitation.created',
      targetId: row.id,
      summary: `Invited ${email} as ${role}${projectIds ? ` in ${describeLimit(projectIds)}` : ''}`,
    });
  });
  const page = `${services.settings.publicUrl}/invitation?token=`;
  const invitation = toInvitation(row, now);
  return {
    invitation,
    link: page + token,
    mail: wanted.sendMail
      ? await mailInvitation(services, actor, invitation, page + mailedToken(services, token))
      : { status: 'skipped', error: null },
  };
}

export function revokeInvitation(services: Services, actor: Actor, id: string): Promise<void> {
  return services.db.transaction(async (tx) => {
    const own = await lockedRoleOf(tx, actor);
    const [revoked] = await tx.query
      .deleteFrom('invitations')
      .where('id', '=', id)
      .where('workspace_id', '=', actor.workspaceId)
      .returning(['email', 'role'])
      .execute();
    if (revoked === undefined) throw notFound('invitation');
    checkMayAssign(own, revoked.role);
    const summary = `Revoked the invitation of ${revoked.email}`;
    await recordAudit(services, tx, actor, { action: 'invitation.revoked', targetId: id, summary });
  });
}
