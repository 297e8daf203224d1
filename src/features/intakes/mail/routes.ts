import * as wire from '../../../contract/intakes/sharing.ts';
import { pageOf } from '../../../contract/schemas/common.ts';
import type { Routes } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { manage, oneIntake, view } from '../route-options.ts';
import { listMail } from './mail-log.ts';
import { listRecipients } from './recipients.ts';
import { remind, shareLink } from './share-link.ts';

const mailing = { ...oneIntake, response: { 200: wire.shareResult } };

export function mailRoutes(routes: Routes, services: Services): void {
  const { db } = services;

  routes.post(
    '/intakes/:intakeId/share-link',
    {
      config: manage,
      schema: {
        ...mailing,
        operationId: 'shareIntakeLink',
        summary: 'Mail the link',
        body: wire.shareRequest,
      },
    },
    ({ member, intake, body }) => shareLink(services, member, intake, body),
  );

  routes.post(
    '/intakes/:intakeId/remind',
    {
      config: manage,
      schema: {
        ...mailing,
        operationId: 'remindIntakeRecipients',
        summary: 'Mail a reminder',
        description: 'By default, to each listed address that has not submitted.',
        body: wire.remindRequest,
      },
    },
    ({ member, intake, body }) => remind(services, member, intake, body ?? {}),
  );

  routes.get(
    '/intakes/:intakeId/share-logs',
    {
      config: view,
      schema: {
        ...oneIntake,
        operationId: 'listShareLogs',
        summary: 'List every attempt to send mail, newest first',
        querystring: wire.shareLogQuery,
        response: { 200: pageOf(wire.shareLogEntry) },
      },
    },
    ({ intake, query }) => listMail(db, intake.id, query),
  );

  routes.get(
    '/intakes/:intakeId/recipients',
    {
      config: view,
      schema: {
        ...oneIntake,
        operationId: 'listIntakeRecipients',
        summary: 'List the allowed addresses, and what each has sent',
        response: { 200: pageOf(wire.recipient) },
      },
    },
    async ({ intake }) => ({ items: await listRecipients(db, intake), nextCursor: null }),
  );
}
