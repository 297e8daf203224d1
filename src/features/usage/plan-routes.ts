import * as z from 'zod';
import { newPlanRequest, planEdit } from '../../contract/dashboard/plans.ts';
import type { Routes } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { addPlan, deletePlan, editPlan, listPlansInUse } from '../workspaces/index.ts';

const PLANS = '/api/v1/admin/plans';
const params = z.object({ name: z.string().toLowerCase() });

/** For routes that already admit only the administrator. */
export function planRoutes(routes: Routes, services: Services): void {
  routes.get(PLANS, async () => ({ items: await listPlansInUse(services.db), nextCursor: null }));

  routes.post(PLANS, { schema: { body: newPlanRequest } }, async (request, reply) => {
    const plan = await addPlan(services, request.getDecorator('administrator'), request.body);
    return reply.code(201).send({ plan });
  });

  routes.patch(`${PLANS}/:name`, { schema: { params, body: planEdit } }, async (request) => ({
    plan: await editPlan(services, request.getDecorator('administrator'), request.params.name, request.body),
  }));

  routes.delete(`${PLANS}/:name`, { schema: { params } }, async (request) => {
    await deletePlan(services, request.getDecorator('administrator'), request.params.name);
    return { success: true };
  });
}
