import { type Command, Option } from 'commander';
import { type AccessToken, newAccessToken } from '../contract/dashboard/access-tokens.ts';
import { ROLES } from '../contract/roles.ts';
import { createAccessToken, listAccessTokens, revokeAccessToken } from '../features/accounts/index.ts';
import { validate } from '../platform/http/validation.ts';
import {
  allPages,
  expiresOption,
  inWorkspace,
  listOption,
  typedId,
  type WorkspaceFlags,
  withProjects,
  workspaceCommand,
} from './operator.ts';
import { printResult, printWithSecret } from './tables.ts';

interface TokenFlags extends WorkspaceFlags {
  name?: string;
  role: string;
  project?: string[];
  expires?: string;
}

function rowsOf(tokens: AccessToken[]): string[][] {
  return [
    ['ID', 'NAME', 'TOKEN', 'ROLE', 'PROJECTS', 'MADE BY', 'EXPIRES', 'LAST USED'],
    ...tokens.map((token) => [
      token.id,
      token.name,
      `${token.prefix}…`,
      token.effectiveRole,
      token.projectIds?.join(',') ?? 'all',
      token.createdBy ?? 'command line',
      token.status === 'expired' ? 'expired' : (token.expiresAt ?? 'never'),
      token.lastUsedAt ?? 'never',
    ]),
  ];
}

function create(name: string | undefined, flags: TokenFlags): Promise<void> {
  const wanted = validate(newAccessToken, {
    name: flags.name ?? name ?? 'Untitled token',
    role: flags.role.toLowerCase(),
    projectIds: flags.project,
    expiresAt: flags.expires,
  });
  return inWorkspace(withProjects(flags, wanted.projectIds), async (services, actor) => {
    const created = await createAccessToken(services, actor, wanted);
    printWithSecret(flags, created, rowsOf([created.accessToken]), { noun: 'token', secret: created.token });
  });
}

export function addTokensCommand(program: Command): void {
  const tokens = program.command('tokens').description('List, create and revoke access tokens');

  workspaceCommand(tokens, 'list', 'List the tokens').action((flags: WorkspaceFlags) =>
    inWorkspace(flags, async (services, actor) => {
      const items = await allPages((page) => listAccessTokens(services, actor, page));
      printResult(flags, { items }, rowsOf(items));
    }),
  );

  workspaceCommand(tokens, 'create [name]', 'Create a token that belongs to no person, and print it once')
    .option('--name <name>', 'of the token, for the audit log')
    .addOption(new Option('--role <role>', ROLES.join(', ')).makeOptionMandatory())
    .addOption(listOption('--project <id>', 'a project that it may see; the whole workspace by default'))
    .addOption(expiresOption())
    .action(create);

  workspaceCommand(tokens, 'revoke <id>', 'Stop a token from working')
    .aliases(['delete', 'remove'])
    .action((id: string, flags: WorkspaceFlags) =>
      inWorkspace({ ...flags, owning: ['access_tokens', id] }, async (services, actor) => {
        await revokeAccessToken(services, actor, typedId(id));
        printResult(flags, { success: true }, [['Revoked the token.']]);
      }),
    );
}
