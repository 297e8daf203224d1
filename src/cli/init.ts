import type { Command } from 'commander';
import { DEFAULT_WORKSPACE, insertReadyWorkspace } from '../app/first-workspace.ts';
import { accountEmail } from '../contract/dashboard/accounts.ts';
import { label } from '../contract/schemas/common.ts';
import { prepareOwner } from '../features/accounts/index.ts';
import { OperatorError } from '../platform/failures.ts';
import { validate } from '../platform/http/validation.ts';
import { readPassword } from './accounts/read-password.ts';
import { withServices } from './operator.ts';
import { planOption } from './plan-option.ts';
import { printResult } from './tables.ts';
import { printLine } from './terminal.ts';
import { describeWorkspace } from './welcome.ts';

interface InitFlags {
  name: string;
  plan: string;
  email?: string;
  passwordStdin?: boolean;
  json?: boolean;
}

async function ownerOf(flags: InitFlags): Promise<{ email: string; password: string } | undefined> {
  if (flags.email === undefined && !flags.passwordStdin) return undefined;
  if (flags.email === undefined || !flags.passwordStdin) {
    throw new OperatorError('Give --email and --password-stdin together.');
  }
  return { email: validate(accountEmail, flags.email, '--email'), password: await readPassword() };
}

async function init(flags: InitFlags): Promise<void> {
  const wanted = { name: validate(label, flags.name, '--name'), plan: flags.plan };
  const owner = await ownerOf(flags);
  return withServices(
    async (services) => {
      const addOwner = owner && (await prepareOwner(services, owner.email, owner.password));
      const workspace = await services.db.transaction(async (tx) => {
        const made = await insertReadyWorkspace(services, tx, wanted);
        await addOwner?.(tx, made.workspaceId);
        return made;
      });
      printResult(flags, workspace, []);
      if (flags.json) return;
      for (const line of describeWorkspace(services.settings, workspace)) printLine(line);
      if (owner)
        for (const line of ['', `Sign in as ${owner.email} at ${services.settings.publicUrl}`])
          printLine(line);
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
    .option('--email <address>', 'also make its owner; the first account administers the instance')
    .option('--password-stdin', "read the owner's password from standard input")
    .option('--json', 'print only {workspaceId, projectId, apiKey}')
    .action(init);
}
