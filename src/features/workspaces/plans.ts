/** Plans are read with the workspace on each request and never cached, so an edit holds at once in every process. */
import type { ListedPlan, NewPlanRequest, Plan, PlanEdit } from '../../contract/dashboard/plans.ts';
import { ApiError, invalid, notFound } from '../../contract/errors.ts';
import { BASE_LIMITS, DEFAULT_PLAN, isBuiltInPlan, MAX_PLANS, withOverrides } from '../../contract/plans.ts';
import { checkExpected } from '../../contract/schemas/expected.ts';
import { fromJson, toJson } from '../../platform/database/codec.ts';
import type { Executor, Transaction } from '../../platform/database/database.ts';
import type { PlanRow } from '../../platform/database/tables/workspaces.ts';
import type { Actor } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';

/** Plans belong to no workspace, so their changes go in the server's log. */
export type Administrator = Omit<Actor, 'workspaceId'>;

function toPlan({ name, label, limits, stripe_price_id }: PlanRow): Plan {
  return { name, label, limits: fromJson(limits), stripePriceId: stripe_price_id };
}

function toColumns({ name, label, limits, stripePriceId }: Plan): Omit<PlanRow, 'position'> {
  return { name, label, limits: toJson(limits), stripe_price_id: stripePriceId };
}

/** The built-in ones, then the others as they were added. */
export async function listPlans(db: Executor): Promise<Plan[]> {
  return (await db.query.selectFrom('plans').selectAll().orderBy('position').execute()).map(toPlan);
}

export async function listPlansInUse(db: Executor): Promise<ListedPlan[]> {
  const counts = await db.query
    .selectFrom('workspaces')
    .select(({ fn }) => ['plan', fn.countAll<number>().as('count')])
    .where('deleted_at', 'is', null)
    .groupBy('plan')
    .execute();
  return (await listPlans(db)).map((plan) => ({
    ...plan,
    workspaceCount: counts.find((row) => row.plan === plan.name)?.count ?? 0,
  }));
}

/** Held by whatever changes plans, or puts a workspace on one. Take it after the workspace's own lock. */
function lockPlans(tx: Transaction): Promise<void> {
  return tx.lock('plans');
}

/** Refuses an unknown plan, and keeps a known one from being deleted until `tx` ends. */
export async function holdPlan(tx: Transaction, name: string): Promise<void> {
  if (isBuiltInPlan(name)) return;
  await lockPlans(tx);
  const names = (await listPlans(tx)).map((plan) => plan.name);
  if (!names.includes(name))
    throw invalid('plan', `There is no such plan. The plans are ${names.join(', ')}.`);
}

function checkPrice({ name, stripePriceId }: Plan, plans: Plan[]): void {
  if (stripePriceId === null) return;
  if (name === DEFAULT_PLAN)
    throw invalid(
      'stripePriceId',
      'The default plan is what a workspace has without paying, so it has no price.',
    );
  const holder = plans.find((plan) => plan.stripePriceId === stripePriceId && plan.name !== name);
  if (holder)
    throw new ApiError(
      'INVALID_STATE',
      `That price belongs to the plan "${holder.name}". Use another price.`,
    );
}

function named<Found extends Plan>(plans: Found[], name: string): Found {
  const plan = plans.find((candidate) => candidate.name === name);
  if (plan === undefined)
    throw notFound('plan', `The plans are ${plans.map(({ name }) => name).join(', ')}.`);
  return plan;
}

function changePlans(
  { db, log }: Services,
  { label: by, address }: Administrator,
  verb: string,
  change: (tx: Transaction, plans: ListedPlan[]) => Promise<Plan>,
): Promise<Plan> {
  return db.transaction(async (tx) => {
    await lockPlans(tx);
    const plan = await change(tx, await listPlansInUse(tx));
    tx.afterCommit(() => log.info({ plan, by, address }, `A plan was ${verb}`));
    return plan;
  });
}

export function addPlan(services: Services, by: Administrator, wanted: NewPlanRequest): Promise<Plan> {
  const plan = { ...wanted, limits: withOverrides(BASE_LIMITS, wanted.limits) };
  return changePlans(services, by, 'added', async (tx, plans) => {
    if (plans.some(({ name }) => name === plan.name))
      throw new ApiError(
        'INVALID_STATE',
        `There is a plan named "${plan.name}" already. Choose another name.`,
      );
    if (plans.length >= MAX_PLANS)
      throw new ApiError('INVALID_STATE', `A server can have ${MAX_PLANS} plans. Delete one first.`);
    checkPrice(plan, plans);
    const { last } = await tx.query
      .selectFrom('plans')
      .select(({ fn }) => fn.max('position').as('last'))
      .executeTakeFirstOrThrow();
    await tx.query
      .insertInto('plans')
      .values({ ...toColumns(plan), position: last + 1 })
      .execute();
    return plan;
  });
}

export function editPlan(services: Services, by: Administrator, name: string, edit: PlanEdit): Promise<Plan> {
  return changePlans(services, by, 'changed', async (tx, plans) => {
    const current = named(plans, name);
    if ((edit.name ?? name) !== name) throw invalid('name', "A plan's name never changes. Change its label.");
    checkExpected(current, edit.expected);
    const { label = current.label, stripePriceId = current.stripePriceId, limits = {} } = edit;
    const plan = { name, label, stripePriceId, limits: withOverrides(current.limits, limits) };
    checkPrice(plan, plans);
    await tx.query.updateTable('plans').set(toColumns(plan)).where('name', '=', name).execute();
    return plan;
  });
}

export function deletePlan(services: Services, by: Administrator, name: string): Promise<Plan> {
  return changePlans(services, by, 'deleted', async (tx, plans) => {
    const { workspaceCount, ...plan } = named(plans, name);
    if (isBuiltInPlan(name))
      throw new ApiError(
        'INVALID_STATE',
        `The plan "${name}" is built in. It can be edited, but not deleted.`,
      );
    if (workspaceCount > 0) {
      const users = workspaceCount === 1 ? 'A workspace is' : `${workspaceCount} workspaces are`;
      throw new ApiError(
        'INVALID_STATE',
        `${users} on the plan "${name}". Only an unused plan can be deleted.`,
      );
    }
    await tx.query.deleteFrom('plans').where('name', '=', name).execute();
    return plan;
  });
}
