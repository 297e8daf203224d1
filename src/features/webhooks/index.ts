import { HOUR } from '../../platform/clock.ts';
import type { Feature } from '../../platform/feature.ts';
import { Dispatcher } from './delivery/dispatcher.ts';
import { releaseLeases, shortenOverlongWaits } from './delivery/leases.ts';
import { TELL_OWNERS, tellOwners } from './delivery/tell-owners.ts';
import { onWake } from './delivery/wake-delivery.ts';
import { eraseDueMentions } from './log/erase-subjects.ts';
import { pruneLog } from './log/prune-log.ts';
import { purgeProject } from './purge-project.ts';
import { closeWebhooks, purgeWebhooks } from './purge-workspace.ts';
import { recordEvent } from './record-event.ts';
import { SEALED_SECRETS } from './secrets.ts';
import { workspaceRoutes } from './workspace-routes.ts';

export { webhookBacklog } from './delivery/backlog.ts';
export { eraseFromWebhookLog, eraseFromWebhookLogNow, findGoneInLog } from './log/erase-subjects.ts';
export { createWebhook, deleteWebhook, rotateSecret, updateWebhook } from './manage-webhooks.ts';
export { hasWebhook, listWebhooks } from './webhook-queries.ts';

export const webhooks: Feature = {
  workspaceRoutes,
  purgeProject,
  closeWorkspace: closeWebhooks,
  purgeWorkspace: purgeWebhooks,
  sealedColumns: SEALED_SECRETS,

  setUp(services) {
    services.outbox.addRecorder((tx, event) => recordEvent(services, tx, event));
  },

  work(services) {
    const { queue } = services;
    queue.schedule({ name: 'erase-from-webhook-log', everyMs: HOUR, run: () => eraseDueMentions(services) });
    queue.schedule({ name: 'prune-webhook-log', everyMs: HOUR, run: () => pruneLog(services) });
    queue.schedule({ name: 'retry-webhook-notices', everyMs: HOUR, run: () => tellOwners(services) });
    queue.schedule({
      name: 'shorten-webhook-waits',
      everyMs: HOUR,
      run: () => shortenOverlongWaits(services),
    });
    queue.work(TELL_OWNERS, () => tellOwners(services));
  },

  startOwnWork(services) {
    const dispatcher = new Dispatcher(services);
    onWake(services, (webhookId) => dispatcher.wake(webhookId));
    dispatcher.start();
    return () => dispatcher.stop();
  },

  /** Workers find owed deliveries and notices by themselves. Only the leases in a backup are out of date. */
  resumeOwedWork: (services) => releaseLeases(services),
};
