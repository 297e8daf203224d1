import type { Command } from 'commander';
import { formatLimit } from '../contract/dashboard/limit-labels.ts';
import { type ListedPlan, newPlanRequest, type Plan, planEdit } from '../contract/dashboard/plans.ts';
import { BASE_LIMITS } from '../contract/plans.ts';
import { commandLineActor } from '../features/audit/index.ts';
import { addPlan, deletePlan, editPlan, listPlansInUse } from '../features/workspaces/index.ts';
import { OperatorError } from '../platform/failures.ts';
import { validate } from '../platform/http/validation.ts';
import { addLimitOptions, FLAG_LIMITS, type LimitFlags, limitRows } from './limit-options.ts';
import { typedId, withServices } from './operator.ts';
import { printResult } from './tables.ts';

type PlanFlags = LimitFlags & { label?: string; stripePriceId?: string; json?: boolean };

const OPERATOR = commandLineActor('');

/** The members of a request, for the flags that were given. */
function fieldsOf({ label, stripePriceId, ...flags }: PlanFlags): {
  label?: string;
  stripePriceId?: string | null;
  limits: object;
} {
  const limits = FLAG_LIMITS.filter((name) => flags[name] !== undefined).map((name) => {
    const value = flags[name];
    return [name, value === 'none' ? null : value === 'default' ? BASE_LIMITS[name] : value];
  });
  return {
    label,
    stripePriceId: stripePriceId === 'none' ? null : stripePriceId,
    limits: Object.fromEntries(limits),
  };
}

function printPlan(flags: PlanFlags, plan: Plan): void {
  const price = plan.stripePriceId === null ? [] : [['stripe-price-id', plan.stripePriceId]];
  printResult(flags, { plan }, [
    ['plan', plan.name],
    ['label', plan.label],
    ...price,
    ...limitRows(plan.limits),
  ]);
}

function toRow({ name, label, limits, workspaceCount }: ListedPlan): string[] {
  const shown = ['monthlyUploads', 'storageBytes', 'monthlyTrafficBytes'] as const;
  return [name, label, ...shown.map((limit) => formatLimit(limit, limits[limit])), String(workspaceCount)];
}

function create(name: string, flags: PlanFlags): Promise<void> {
  const wanted = validate(newPlanRequest, { ...fieldsOf(flags), name, label: flags.label ?? name });
  return withServices(async (services) => printPlan(flags, await addPlan(services, OPERATOR, wanted)));
}

function update(name: string, flags: PlanFlags): Promise<void> {
  if (Object.keys(flags).every((flag) => flag === 'json'))
    throw new OperatorError('Say what to change: --label, or a limit such as --storage-bytes.');
  const edit = validate(planEdit, fieldsOf(flags));
  return withServices(async (services) =>
    printPlan(flags, await editPlan(services, OPERATOR, typedId(name), edit)),
  );
}

export function addPlansCommand(program: Command): void {
  const plans = program.command('plans').description('List, add and edit plans');
  const command = (usage: string, description: string): Command =>
    plans.command(usage).description(description).option('--json', 'print JSON');

  command('list', 'List the plans').action((flags: PlanFlags) =>
    withServices(async ({ db }) => {
      const items = await listPlansInUse(db);
      const headings = ['NAME', 'LABEL', 'UPLOADS', 'STORAGE', 'TRAFFIC', 'WORKSPACES'];
      printResult(flags, { items }, [headings, ...items.map(toRow)]);
    }),
  );

  for (const editing of [
    command('create <name>', 'Add a plan, with no limits but those given and 50 MiB a file').action(create),
    command('update <name>', 'Change a plan, for every workspace on it ("none" lifts a limit)').action(
      update,
    ),
  ]) {
    editing
      .option('--label <text>', 'what people see')
      .option('--stripe-price-id <id>', 'what buys it, or "none"');
    addLimitOptions(editing);
  }

  command('delete <name>', 'Delete a plan that no workspace is on').action((name: string, flags: PlanFlags) =>
    withServices(async (services) => {
      const plan = await deletePlan(services, OPERATOR, typedId(name));
      printResult(flags, { success: true }, [[`Deleted the plan ${plan.name}.`]]);
    }),
  );
}
