import type { Command } from 'commander';
import { limitOverrides } from '../contract/schemas/limits.ts';
import { getWorkspace, listWorkspaces, setLimits, type Workspace } from '../features/workspaces/index.ts';
import { OperatorError } from '../platform/failures.ts';
import { validate } from '../platform/http/validation.ts';
import { addLimitOptions, FLAG_LIMITS, type LimitFlags, limitRows } from './limit-options.ts';
import { inWorkspace, type WorkspaceFlags, withServices, workspaceCommand } from './operator.ts';
import { planOption } from './plan-option.ts';
import { printResult } from './tables.ts';

const MAX_LISTED = 10_000;

type SetFlags = WorkspaceFlags & LimitFlags & { plan?: string };

function printLimits(flags: WorkspaceFlags, workspace: Workspace): void {
  const rows = limitRows(workspace.limits, workspace.overrides);
  if (workspace.suspension) rows.push(['suspended', workspace.suspension.reason]);
  printResult(flags, { workspace }, [['workspace', workspace.name], ['plan', workspace.plan], ...rows]);
}

function set(flags: SetFlags): Promise<void> {
  if (flags.plan === undefined && FLAG_LIMITS.every((name) => flags[name] === undefined)) {
    throw new OperatorError(
      'Say what to set: --plan, or a limit such as --max-file-size. See `stowage limits set --help`.',
    );
  }
  return inWorkspace(flags, async (services, actor) => {
    const { overrides } = await getWorkspace(services.db, actor.workspaceId);
    const wanted = FLAG_LIMITS.map((name) => [name, flags[name] ?? overrides[name]] as const)
      .filter(([, value]) => value !== undefined && value !== 'default')
      .map(([name, value]) => [name, value === 'none' ? null : value]);
    const change = { plan: flags.plan, overrides: validate(limitOverrides, Object.fromEntries(wanted)) };
    printLimits(flags, await setLimits(services, actor, change));
  });
}

export function addLimitsCommand(program: Command): void {
  const limits = program.command('limits').description("Show and change workspaces' plans and limits");

  limits
    .command('list')
    .description('List every workspace with its plan')
    .option('--json', 'print JSON')
    .action((flags: WorkspaceFlags) =>
      withServices(async ({ db }) => {
        const items = await listWorkspaces(db, MAX_LISTED);
        const rows = items.map(({ id, name, plan, overrides, suspension }) => [
          id,
          name,
          suspension ? `${plan} (suspended)` : plan,
          Object.keys(overrides).join(','),
        ]);
        printResult(flags, { items }, [['ID', 'NAME', 'PLAN', 'OVERRIDES'], ...rows]);
      }),
    );

  workspaceCommand(limits, 'show', 'Show the limits in force').action((flags: WorkspaceFlags) =>
    inWorkspace(flags, async ({ db }, actor) =>
      printLimits(flags, await getWorkspace(db, actor.workspaceId)),
    ),
  );

  const setCommand = workspaceCommand(
    limits,
    'set',
    'Change the plan, or override limits ("none" lifts one, "default" restores it)',
  );
  setCommand.addOption(planOption()).action(set);
  addLimitOptions(setCommand);

  workspaceCommand(limits, 'reset', 'Remove every override').action((flags: WorkspaceFlags) =>
    inWorkspace(flags, async (services, actor) =>
      printLimits(flags, await setLimits(services, actor, { overrides: {} })),
    ),
  );
}
