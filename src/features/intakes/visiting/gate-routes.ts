import * as wire from '../../../contract/intakes/visitor.ts';
import { success } from '../../../contract/schemas/common.ts';
import type { Routes } from '../../../platform/http/routes.ts';
import { rateLimitHeaders } from '../../../platform/rate-limits/rate-limit.ts';
import type { Services } from '../../../platform/services.ts';
import { checkOpenToVisitors } from '../intake-status.ts';
import { passEmailGate, requestCode } from './email-gate.ts';
import { startSubmission } from './gates.ts';
import { GATE_REQUESTS, spend } from './limits.ts';
import { passPasswordGate } from './password-gate.ts';

const gate = {
  tags: ['Intake visitors'],
  params: wire.slugParams,
  response: { 201: wire.startedSubmission },
};

export function gateRoutes(routes: Routes, services: Services): void {
  const { db, clock } = services;

  routes.addHook('onRequest', async ({ intakeCaller: { intake, network } }, reply) => {
    checkOpenToVisitors(intake, clock.now());
    const rateStatus = await db.transaction((tx) =>
      spend(tx, GATE_REQUESTS, `${intake.id}:${network}`, clock.now()),
    );
    reply.headers(rateLimitHeaders(rateStatus));
  });

  routes.post(
    '/submissions',
    {
      schema: {
        ...gate,
        operationId: 'startSubmission',
        summary: 'Start a submission to a public or one-time intake',
      },
    },
    async ({ intakeCaller }, reply) => reply.code(201).send(await startSubmission(services, intakeCaller)),
  );

  routes.post(
    '/verify-password',
    {
      schema: {
        ...gate,
        operationId: 'verifyIntakePassword',
        summary: 'Start a submission with the password',
        body: wire.passwordAttempt,
      },
    },
    async ({ intakeCaller, body }, reply) =>
      reply.code(201).send(await passPasswordGate(services, intakeCaller, body.password)),
  );

  routes.post(
    '/request-email-otp',
    {
      schema: {
        ...gate,
        operationId: 'requestIntakeCode',
        summary: 'Mail a code to a listed address',
        description:
          'The reply is the same whether or not the address is listed. An address gets at most ten codes an hour.',
        body: wire.codeRequest,
        response: { 202: success },
      },
    },
    async ({ intakeCaller, body }, reply) => {
      await requestCode(services, intakeCaller, body.email);
      return reply.code(202).send({ success: true });
    },
  );

  routes.post(
    '/verify-email-otp',
    {
      schema: {
        ...gate,
        operationId: 'verifyIntakeCode',
        summary: 'Start or resume a submission with a mailed code',
        description: 'A code lasts ten minutes, allows five tries and works once.',
        body: wire.codeAttempt,
      },
    },
    async ({ intakeCaller, body }, reply) =>
      reply.code(201).send(await passEmailGate(services, intakeCaller, body)),
  );
}
