import type { Command } from 'commander';
import { DEFAULT_WORKSPACE, insertReadyWorkspace } from '../app/first-workspace.ts';
import type { PlanName } from '../contract/plans.ts';
import { label } from '../contract/schemas/common.ts';
import { validate } from '../platform/http/validation.ts';
import { printLine } from './client/terminal.ts';
import { withServices } from './operator.ts';
import { planOption } from './plan-option.ts';
import { printResult } from './tables.ts';
import { describeWorkspace } from './welcome.ts';

interface InitFlags {
  name: string;
  plan: PlanName;
  json?: boolean;
}

function init(flags: InitFlags): Promise<void> {
  const wanted = { name: validate(label, flags.name, '--name'), plan: flags.plan };
  return withServices(
    async (services) => {
      const workspace = await services.db.transaction((tx) => insertReadyWorkspace(services, tx, wanted));
      printResult(flags, workspace, []);
      if (!flags.json) for (const line of describeWorkspace(services.settings, workspace)) printLine(line);
    },
    { mayCreate: true },
  );
}

export function addInitCommand(program: Command): void {
  program
    .command('init')
    .description('Make a workspace, a project and an API key')
    .option('--name <name>', 'of the workspace', DEFAULT_WORKSPACE.name)
    .addOption(planOption().default(DEFAULT_WORKSPACE.plan))
    .option('--json', 'print only {workspaceId, projectId, apiKey}')
    .action(init);
}
