import { type Command, Option } from 'commander';
import { accountEmail, type User } from '../../contract/dashboard/accounts.ts';
import { ROLES, type Role } from '../../contract/roles.ts';
import {
  findUser,
  invite,
  issueResetLink,
  listUsers,
  overwritePassword,
  recoverAccount,
  refuseIfPasswordsOff,
  setAdministrator,
} from '../../features/accounts/index.ts';
import { OperatorError } from '../../platform/failures.ts';
import { validate } from '../../platform/http/validation.ts';
import type { Services } from '../../platform/services.ts';
import { inWorkspace, type WorkspaceFlags, withServices, workspaceCommand } from '../operator.ts';
import { printResult } from '../tables.ts';
import { printLine, printNote } from '../terminal.ts';
import { readPassword } from './read-password.ts';

interface AccountFlags extends WorkspaceFlags {
  email: string;
}

async function userWith({ db }: Services, { email }: AccountFlags): Promise<User> {
  const user = await findUser(db, 'email', validate(accountEmail, email, '--email'));
  if (user === undefined)
    throw new OperatorError(`${email} has no account. \`stowage accounts list\` shows them.`);
  return user;
}

function rowsOf(users: User[]): string[][] {
  const rows = users.map(({ email, name, isAdministrator }) => [email, name, isAdministrator ? 'yes' : 'no']);
  return [['EMAIL', 'NAME', 'ADMINISTRATOR'], ...rows];
}

function resetPassword(flags: AccountFlags & { passwordStdin?: boolean }): Promise<void> {
  return withServices(async (services) => {
    const user = await userWith(services, flags);
    if (flags.passwordStdin) {
      await overwritePassword(services, user, await readPassword());
      printLine(`${user.email} has the new password, and is signed out everywhere.`);
    } else {
      refuseIfPasswordsOff(services.settings);
      printNote(`Give this link to ${user.email}. It works once, for an hour.`);
      printLine(await issueResetLink(services, user));
    }
  });
}

function recover(flags: AccountFlags): Promise<void> {
  return withServices(async (services) => {
    const user = await userWith(services, flags);
    await recoverAccount(services, user);
    const link = services.settings.oidc?.isOnly ? null : await issueResetLink(services, user);
    printNote(
      `${user.email} is signed out everywhere, and has no password and no second factor. ${
        link ? 'Give them this link. It works once, for an hour.' : 'They can use single sign-on.'
      }`,
    );
    printResult(flags, { user, link }, [[link ?? `${services.settings.publicUrl}/sign-in`]]);
  });
}

export function addAccountCommands(program: Command): void {
  program
    .command('reset-password')
    .description("Print a link that resets an account's password, or set the password")
    .requiredOption('--email <address>', 'of the account')
    .option('--password-stdin', 'set the password that is on standard input')
    .action(resetPassword);

  const accounts = program
    .command('accounts')
    .description('List and recover accounts, invite people, name administrators');

  accounts
    .command('list')
    .description('List the accounts of every workspace')
    .option('--json', 'print JSON')
    .action((flags: WorkspaceFlags) =>
      withServices(async ({ db }) => {
        const items = await listUsers(db);
        printResult(flags, { items }, rowsOf(items));
      }),
    );

  workspaceCommand(accounts, 'invite', 'Print a link that adds somebody to a workspace')
    .requiredOption('--email <address>', 'of the person')
    .addOption(new Option('--role <role>', 'in the workspace').choices(ROLES).makeOptionMandatory())
    .action((flags: AccountFlags & { role: Role }) =>
      inWorkspace(flags, async (services, actor) => {
        const email = validate(accountEmail, flags.email, '--email');
        const { invitation, link } = await invite(services, actor, {
          email,
          role: flags.role,
          sendMail: false,
        });
        printResult(flags, { invitation, link }, [[link]]);
      }),
    );

  accounts
    .command('recover')
    .description("Remove a locked-out person's password, second factors and sessions, and print a reset link")
    .requiredOption('--email <address>', 'of the account')
    .option('--json', 'print JSON')
    .action(recover);

  accounts
    .command('administrator')
    .description('Make an account an administrator of the instance')
    .requiredOption('--email <address>', 'of the account')
    .option('--remove', 'make it an ordinary account again')
    .option('--json', 'print JSON')
    .action((flags: AccountFlags & { remove?: boolean }) =>
      withServices(async (services) => {
        const user = await setAdministrator(services, await userWith(services, flags), !flags.remove);
        printResult(flags, { user }, rowsOf([user]));
      }),
    );
}
