import * as z from 'zod';
import type { Limits } from '../plans.ts';
import { label } from '../schemas/common.ts';
import { expected } from '../schemas/expected.ts';
import { limitOverrides } from '../schemas/limits.ts';

/** In replies. The OpenAPI document lists the server's own plans under this id. */
export const planName = z.string().meta({ id: 'PlanName' });

export const chosenPlanName = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z\d][a-z\d_-]{0,39}$/, 'Use up to 40 letters, digits, hyphens and underscores, such as team-2');

const stripePriceId = z
  .string()
  .trim()
  .regex(/^(?!prod_)[\w-]{1,255}$/, 'Give the id of a price, such as price_1AbC, and not that of its product')
  .nullable();

/** A misspelt limit is refused, since the one meant would otherwise be left open. */
const planLimits = limitOverrides.strict();

export const newPlanRequest = z.object({
  name: chosenPlanName,
  label,
  limits: planLimits.default({}),
  stripePriceId: stripePriceId.default(null),
});
export type NewPlanRequest = z.output<typeof newPlanRequest>;

/** Limits that are left out stay as they are. `name` may only repeat the plan's own. */
export const planEdit = z
  .object({ name: chosenPlanName, label, limits: planLimits, stripePriceId, expected })
  .partial();
export type PlanEdit = z.output<typeof planEdit>;

export interface Plan {
  name: string;
  label: string;
  limits: Limits;
  stripePriceId: string | null;
}

/** As the administrator's list has it. */
export interface ListedPlan extends Plan {
  workspaceCount: number;
}
