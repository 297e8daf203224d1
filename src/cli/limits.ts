import { type Command, InvalidArgumentError } from 'commander';
import { parseByteSize } from '../contract/byte-sizes.ts';
import type { Limits } from '../contract/plans.ts';
import { limitOverrides } from '../contract/schemas/limits.ts';
import { getWorkspace, listWorkspaces, setLimits, type Workspace } from '../features/workspaces/index.ts';
import { OperatorError } from '../platform/failures.ts';
import { validate } from '../platform/http/validation.ts';
import { inWorkspace, type WorkspaceFlags, withServices, workspaceCommand } from './operator.ts';
import { planOption } from './plan-option.ts';
import { printResult } from './tables.ts';

const MAX_LISTED = 10_000;

/** Commander turns each flag into the name of its limit. */
const FLAGS: Record<keyof Limits, [flag: string, description: string]> = {
  maxFileSize: ['--max-file-size <size>', 'largest file, up to 5GiB'],
  sessionsPerMinute: ['--sessions-per-minute <count>', 'for each key'],
  pendingSessions: ['--pending-sessions <count>', 'for each project'],
  monthlyUploads: ['--monthly-uploads <count>', 'completed uploads in a UTC month'],
  monthlyAttempts: ['--monthly-attempts <count>', 'sessions created in a UTC month'],
  storageBytes: ['--storage-bytes <size>', 'of all stored files'],
  monthlyTrafficBytes: ['--monthly-traffic-bytes <size>', 'served in a UTC month'],
  readsPerMinute: ['--reads-per-minute <count>', 'for each key'],
};
const NAMES = Object.keys(FLAGS) as (keyof Limits)[];

type LimitValue = number | 'none' | 'default';
type SetFlags = WorkspaceFlags & { plan?: string } & Partial<Record<keyof Limits, LimitValue>>;

function parseLimit(typed: string, isSize: boolean): LimitValue {
  const text = typed.trim().toLowerCase();
  if (text === 'none' || text === 'default') return text;
  const value = isSize || /^\d+$/.test(text) ? parseByteSize(text) : undefined;
  if (value !== undefined) return value;
  throw new InvalidArgumentError(
    `Give ${isSize ? 'a size such as 200MiB' : 'a whole number'}, "none" or "default".`,
  );
}

function printLimits(flags: WorkspaceFlags, workspace: Workspace): void {
  const rows = NAMES.map((name) => [
    FLAGS[name][0].slice(2, FLAGS[name][0].indexOf(' ')),
    `${workspace.limits[name] ?? 'none'}${name in workspace.overrides ? ' (overridden)' : ''}`,
  ]);
  printResult(flags, { workspace }, [['workspace', workspace.name], ['plan', workspace.plan], ...rows]);
}

function set(flags: SetFlags): Promise<void> {
  if (flags.plan === undefined && NAMES.every((name) => flags[name] === undefined)) {
    throw new OperatorError(
      'Say what to set: --plan, or a limit such as --max-file-size. See `stowage limits set --help`.',
    );
  }
  return inWorkspace(flags, async (services, actor) => {
    const { overrides } = await getWorkspace(services.db, actor.workspaceId);
    const wanted = NAMES.map((name) => [name, flags[name] ?? overrides[name]] as const)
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
        const rows = items.map(({ id, name, plan, overrides }) => [
          id,
          name,
          plan,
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
  for (const [flag, description] of Object.values(FLAGS)) {
    setCommand.option(flag, description, (text) => parseLimit(text, flag.endsWith('<size>')));
  }

  workspaceCommand(limits, 'reset', 'Remove every override').action((flags: WorkspaceFlags) =>
    inWorkspace(flags, async (services, actor) =>
      printLimits(flags, await setLimits(services, actor, { overrides: {} })),
    ),
  );
}
