/** Notices to a workspace's owners. They are queued with the change that they tell of, so neither is without the other. */
import { DAY } from '../../../platform/clock.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import { errorMessage } from '../../../platform/failures.ts';
import { composeMail, type MailContent } from '../../../platform/mailer/compose-mail.ts';
import { MailError } from '../../../platform/mailer/mailer.ts';
import type { Job } from '../../../platform/queue/queue.ts';
import type { Services } from '../../../platform/services.ts';
import { getWorkspace } from '../../workspaces/index.ts';
import { findUser } from '../users/users.ts';
import { membershipOf } from './memberships.ts';

/** It waits in a job, so it holds no secret. The workspace's name is added as it is sent. */
export type OwnerNotice = Pick<MailContent, 'subject' | 'heading' | 'paragraphs' | 'button'>;

interface OwedNotice {
  workspaceId: string;
  userId: string;
  notice: OwnerNotice;
  queuedAt: number;
}

export const MAIL_OWNER: Job<OwedNotice> = { name: 'mail-owner', concurrency: 2 };
const GIVE_UP_MS = DAY;

/** Does nothing on a server that cannot send mail. */
export async function mailOwners(
  { queue, clock, settings }: Services,
  tx: Transaction,
  workspaceId: string,
  notice: OwnerNotice,
): Promise<void> {
  if (settings.smtpUrl === undefined && !settings.localMode) return;
  const owners = await tx.query
    .selectFrom('memberships')
    .select('user_id')
    .where('workspace_id', '=', workspaceId)
    .where('role', '=', 'owner')
    .execute();
  for (const { user_id: userId } of owners)
    await queue.enqueue(tx, MAIL_OWNER, { workspaceId, userId, notice, queuedAt: clock.now() });
}

export async function mailOwner(services: Services, owed: OwedNotice): Promise<void> {
  const { db, mailer, clock, log } = services;
  const { workspaceId, userId, notice } = owed;
  const user = await findUser(db, 'id', userId);
  if (!user || (await membershipOf(db, workspaceId, userId))?.role !== 'owner') return;
  const { name } = await getWorkspace(db, workspaceId);
  const mail = composeMail({
    ...notice,
    to: user.email,
    subject: `${name}: ${notice.subject}`,
    footnote: `You get this mail as an owner of the workspace "${name}".`,
  });
  try {
    await mailer.send(mail);
  } catch (error) {
    const mayRetry = !(error instanceof MailError) || error.mayRetry;
    if (mayRetry && clock.now() < owed.queuedAt + GIVE_UP_MS) throw error;
    log.warn({ workspaceId, userId }, `Gave up mailing an owner: ${errorMessage(error)}`);
  }
}
