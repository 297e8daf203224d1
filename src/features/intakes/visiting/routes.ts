import * as wire from '../../../contract/intakes/visitor.ts';
import { bearerToken } from '../../../platform/http/bearer-token.ts';
import type { Routes } from '../../../platform/http/routes.ts';
import { LocalWindows } from '../../../platform/rate-limits/local-window.ts';
import { networkOf } from '../../../platform/rate-limits/network-of.ts';
import { rateLimitHeaders } from '../../../platform/rate-limits/rate-limit.ts';
import type { Services } from '../../../platform/services.ts';
import { getPublishedIntake } from '../intake-queries.ts';
import { toMetadata } from '../intake-shapes.ts';
import { checkOpenToVisitors } from '../intake-status.ts';
import { sendLogo } from '../logos.ts';
import { openRequestRoute } from '../requests/open-request.ts';
import { openSubmissionRoute } from '../review/changes-link.ts';
import { gateRoutes } from './gate-routes.ts';
import { REQUESTS } from './limits.ts';
import { submissionRoutes } from './submission-routes.ts';
import type { Caller, Visit } from './visit.ts';

declare module 'fastify' {
  interface FastifyRequest {
    /** Set on an intake's public routes. */
    intakeCaller: Caller;
    /** Set on those of them that take a submission token. */
    visit: Visit;
  }
}

/** Under `/api/v1/intake/:slug`. */
export async function visitorRoutes(routes: Routes, services: Services): Promise<void> {
  const { db, clock } = services;
  const requests = new LocalWindows();

  routes.decorateRequest('intakeCaller');
  routes.addHook('onRequest', async (request, reply) => {
    const network = networkOf(request.ip);
    const rateStatus = requests.take(REQUESTS.rate, {
      subject: network,
      now: clock.now(),
      cause: REQUESTS.cause,
    });
    reply.headers({ ...rateLimitHeaders(rateStatus), 'x-robots-tag': 'noindex' });
    const intake = await getPublishedIntake(db, wire.slugParams.parse(request.params).slug);
    if (intake.is_suspended && request.method !== 'GET') checkOpenToVisitors(intake, clock.now());
    request.intakeCaller = { intake, network, token: bearerToken(request) };
  });

  routes.get(
    '',
    {
      schema: {
        tags: ['Intake visitors'],
        operationId: 'getIntakeMetadata',
        summary: 'Read what an intake asks for',
        params: wire.slugParams,
        response: { 200: wire.intakeMetadata },
      },
    },
    ({ intakeCaller }) => toMetadata(services, intakeCaller.intake),
  );

  routes.get('/logo', ({ intakeCaller }, reply) => sendLogo(db, reply, intakeCaller.intake.id));

  openRequestRoute(routes, services);
  openSubmissionRoute(routes, services);
  await routes.register(async (gates: Routes) => gateRoutes(gates, services));
  await routes.register(async (submissions: Routes) => submissionRoutes(submissions, services));
}
