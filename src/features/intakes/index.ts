import { HOUR, MINUTE } from '../../platform/clock.ts';
import { deleteRowsOf } from '../../platform/database/batches.ts';
import type { Feature } from '../../platform/feature.ts';
import type { Routes } from '../../platform/http/routes.ts';
import { requeueMail, SEND_MAIL, SEND_REQUEST_MAIL } from './mail/mail-log.ts';
import { sendQueuedMail } from './mail/send-queued.ts';
import { PURGE_INTAKE, purgeIntake, purgeProjectIntakes, requeuePurges } from './purge-intake.ts';
import { queueDueReminders } from './requests/reminders.ts';
import { checkRequestMail, sendRequestMail } from './requests/request-mail.ts';
import { applyRetention } from './retention.ts';
import { pageRoutes } from './visiting/page-routes.ts';
import { visitorRoutes } from './visiting/routes.ts';
import { workspaceRoutes } from './workspace-routes.ts';

export { eraseFromReviews } from './review/history.ts';

export const intakes: Feature = {
  workspaceRoutes,
  purgeProject: purgeProjectIntakes,
  purgeWorkspace: ({ db }, { workspaceId }) =>
    deleteRowsOf(db, 'intake_templates', 'workspace_id', workspaceId),

  async openRoutes(routes, services) {
    await routes.register((api: Routes) => visitorRoutes(api, services), { prefix: '/api/v1/intake/:slug' });
    await routes.register(async (pages: Routes) => pageRoutes(pages, services));
  },

  work(services) {
    const { queue } = services;
    queue.work(SEND_MAIL, ({ mailId }) => sendQueuedMail(services, mailId));
    queue.work(SEND_REQUEST_MAIL, ({ mailId }) => sendRequestMail(services, mailId));
    queue.work(PURGE_INTAKE, ({ intakeId }) => purgeIntake(services, intakeId));
    queue.schedule({ name: 'prune-intakes', everyMs: HOUR, run: () => applyRetention(services) });
    queue.schedule({
      name: 'mail-requests',
      everyMs: 5 * MINUTE,
      async run() {
        await checkRequestMail(services);
        await queueDueReminders(services);
      },
    });
  },

  async resumeOwedWork(services) {
    await requeueMail(services);
    await requeuePurges(services);
  },
};
