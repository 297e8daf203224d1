import { DAY, HOUR, MINUTE } from '../../../platform/clock.ts';
import type { WebhookRow } from '../../../platform/database/tables/webhooks.ts';
import { errorMessage } from '../../../platform/failures.ts';
import { composeMail } from '../../../platform/mailer/compose-mail.ts';
import type { Mail } from '../../../platform/mailer/mailer.ts';
import type { Job } from '../../../platform/queue/queue.ts';
import type { Services } from '../../../platform/services.ts';
import { ownerAddresses } from '../../accounts/index.ts';
import { getWorkspace } from '../../workspaces/index.ts';
import { hostOf } from '../webhook-queries.ts';

export const TELL_OWNERS: Job<Record<string, never>> = { name: 'tell-webhook-owners', concurrency: 1 };

const RETRY_MS = HOUR;
const GIVE_UP_MS = 3 * DAY;

function notice({ settings }: Services, webhook: WebhookRow, workspaceName: string, to: string): Mail {
  const since = new Date(webhook.failing_since ?? webhook.updated_at).toUTCString();
  return composeMail({
    to,
    subject: `The webhook to ${hostOf(webhook)} was disabled`,
    heading: 'A webhook was disabled',
    paragraphs: [
      `Every delivery to ${hostOf(webhook)} from the workspace "${workspaceName}" has failed for five days, since ${since}. Stowage has stopped sending to it.`,
      'The events that it misses are kept for 30 days. Once the receiver works, enable the webhook and choose "Resend failed" to get them.',
    ],
    button: {
      label: 'See the delivery log',
      url: `${settings.publicUrl}/w/${webhook.workspace_id}/webhooks/${webhook.id}`,
    },
  });
}

/** Whether that is done with: an owner was reached, or there is none. */
async function mailOwners(services: Services, webhook: WebhookRow): Promise<boolean> {
  const { db, mailer, log } = services;
  const { name } = await getWorkspace(db, webhook.workspace_id);
  const owners = await ownerAddresses(db, webhook.workspace_id);
  let isDone = owners.length === 0;
  for (const to of owners) {
    try {
      await mailer.send(notice(services, webhook, name, to));
      isDone = true;
    } catch (error) {
      log.warn(
        { webhookId: webhook.id, cause: errorMessage(error) },
        'Could not tell an owner that a webhook was disabled',
      );
    }
  }
  return isDone;
}

/** Putting a notice off is what claims it, so two workers do not both send it, and a failed one comes due again. */
export async function tellOwners(services: Services): Promise<void> {
  const { db, clock } = services;
  const now = clock.now();
  const due = await db.query
    .updateTable('webhooks')
    .set({ notice_due_at: now + RETRY_MS })
    // One that is further off than a retry was timed before the clock was set back.
    .where((where) => where('notice_due_at', '<=', now).or('notice_due_at', '>', now + RETRY_MS + MINUTE))
    .returningAll()
    .execute();
  for (const webhook of due) {
    if ((await mailOwners(services, webhook)) || now - (webhook.last_failed_at ?? 0) > GIVE_UP_MS)
      await db.query
        .updateTable('webhooks')
        .set({ notice_due_at: null })
        .where('id', '=', webhook.id)
        .execute();
  }
}
