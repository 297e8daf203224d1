import { ApiError, invalid } from '../../../contract/errors.ts';
import type { ShareRequest, ShareResult } from '../../../contract/intakes/sharing.ts';
import type { IntakeRow } from '../../../platform/database/tables/intakes.ts';
import type { Member } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { auditIntake } from '../audit-intake.ts';
import { admitsAddress, statusOf, wrongStatus } from '../intake-status.ts';
import { logMail } from './mail-log.ts';
import { type Invitation, linkMessage } from './messages.ts';
import { listRecipients } from './recipients.ts';
import { NOT_LISTED, type Outcome, skipped, tryMail } from './try-mail.ts';

/** Common mail services refuse more connections than this from one sender. */
const CONNECTIONS = 3;

interface Mailing extends Omit<Invitation, 'sender'> {
  emails: string[];
  /** Those who need no reminder. */
  submitted?: string[];
}

async function mailLink(
  services: Services,
  member: Member,
  intake: IntakeRow,
  { emails, submitted = [], ...invitation }: Mailing,
): Promise<ShareResult> {
  const status = statusOf(intake, services.clock.now());
  if (status !== 'active')
    throw wrongStatus(status, 'its link cannot be shared. Only that of an active intake can');
  if (intake.access_mode === 'personal') {
    throw new ApiError(
      'INVALID_STATE',
      'The intake admits only personal links, so its own link opens nothing. Create requests instead.',
    );
  }
  const { kind } = invitation;
  const message = await linkMessage(services, intake, { ...invitation, sender: member.publicName });
  const outcomes = new Map<string, Outcome | undefined>(emails.map((email) => [email, undefined]));
  const [action, deed] =
    kind === 'link' ? ['intake.shared', 'Mailed the link to'] : ['intake.reminded', 'Mailed reminders about'];
  await auditIntake(services, services.db, member, intake, action, deed);

  // After one timeout the rest fail with it, or the member would wait as long again for each address.
  let timeout: Outcome | undefined;
  const attempt = async (email: string): Promise<Outcome> => {
    if (!admitsAddress(intake, email)) return NOT_LISTED;
    if (submitted.includes(email)) return skipped('This address has already submitted.');
    return timeout ?? tryMail(services, { to: email, replyTo: intake.reply_to, ...message });
  };
  const waiting = [...outcomes.keys()].values();
  const work = async (): Promise<void> => {
    for (const recipient of waiting) {
      const outcome = await attempt(recipient);
      if (outcome.status === 'failed' && outcome.timedOut) timeout = outcome;
      outcomes.set(recipient, outcome);
      const entry = { status: outcome.status, error: outcome.error, sender: member.label };
      await logMail(services, services.db, { intake_id: intake.id, kind, recipient, ...entry });
    }
  };
  await Promise.all(Array.from({ length: CONNECTIONS }, work));

  const result: ShareResult = { sent: [], skipped: [], failed: [] };
  for (const [email, outcome] of outcomes) {
    if (outcome?.status === 'sent') result.sent.push(email);
    if (outcome?.status === 'skipped') result.skipped.push({ email, reason: outcome.error });
    if (outcome?.status === 'failed') result.failed.push({ email, message: outcome.error });
  }
  return result;
}

export function shareLink(
  services: Services,
  member: Member,
  intake: IntakeRow,
  request: ShareRequest,
): Promise<ShareResult> {
  return mailLink(services, member, intake, { ...request, kind: 'link' });
}

export async function remind(
  services: Services,
  member: Member,
  intake: IntakeRow,
  { emails, message }: Partial<ShareRequest>,
): Promise<ShareResult> {
  if (emails === undefined && intake.access_mode !== 'email_verify') {
    throw invalid('emails', 'Only an email gate knows who has not submitted. Name the addresses to remind.');
  }
  const recipients = await listRecipients(services.db, intake);
  const submitted = recipients.filter(({ status }) => status === 'submitted').map(({ email }) => email);
  const outstanding = recipients.map(({ email }) => email).filter((email) => !submitted.includes(email));
  return mailLink(services, member, intake, {
    kind: 'reminder',
    emails: emails ?? outstanding,
    submitted,
    message,
  });
}
