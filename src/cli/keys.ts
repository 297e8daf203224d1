import type { Command } from 'commander';
import { type ApiKey, KEY_PERMISSIONS, newApiKey } from '../contract/schemas/keys.ts';
import { createApiKey, listApiKeys, revokeApiKey } from '../features/api-keys/index.ts';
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

interface KeyFlags extends WorkspaceFlags {
  name?: string;
  permission?: string[];
  project?: string[];
  expires?: string;
}

function rowsOf(keys: ApiKey[]): string[][] {
  return [
    ['ID', 'NAME', 'KEY', 'PERMISSIONS', 'PROJECTS', 'LAST USED', 'EXPIRES'],
    ...keys.map(({ id, name, prefix, permissions, projectIds, lastUsedAt, expiresAt }) => [
      id,
      name,
      `${prefix}…`,
      permissions.join(','),
      projectIds?.join(',') ?? 'all',
      lastUsedAt ?? 'never',
      expiresAt && Date.parse(expiresAt) <= Date.now() ? 'expired' : (expiresAt ?? 'never'),
    ]),
  ];
}

function create(name: string | undefined, flags: KeyFlags): Promise<void> {
  const wanted = validate(newApiKey, {
    name: flags.name ?? name ?? 'Untitled key',
    permissions: flags.permission?.map((permission) => permission.toLowerCase()) ?? KEY_PERMISSIONS,
    projectIds: flags.project,
    expiresAt: flags.expires,
  });
  return inWorkspace(withProjects(flags, wanted.projectIds), async (services, actor) => {
    const created = await createApiKey(services, actor, wanted);
    printWithSecret(flags, created, rowsOf([created.apiKey]), { noun: 'key', secret: created.key });
  });
}

export function addKeysCommand(program: Command): void {
  const keys = program.command('keys').description('List, create and revoke API keys');

  workspaceCommand(keys, 'list', 'List the keys that are not revoked').action((flags: WorkspaceFlags) =>
    inWorkspace(flags, async ({ db }, actor) => {
      const items = await allPages((page) => listApiKeys(db, actor, page));
      printResult(flags, { items }, rowsOf(items));
    }),
  );

  workspaceCommand(keys, 'create [name]', 'Create a key, and print it once')
    .option('--name <name>', 'of the key')
    .addOption(listOption('--permission <permission>', `${KEY_PERMISSIONS.join(', ')}; all by default`))
    .addOption(listOption('--project <id>', 'a project that it may use; all by default'))
    .addOption(expiresOption())
    .action(create);

  workspaceCommand(keys, 'revoke <id>', 'Stop a key from working')
    .aliases(['delete', 'remove'])
    .action((id: string, flags: WorkspaceFlags) =>
      inWorkspace({ ...flags, owning: ['api_keys', id] }, async (services, actor) => {
        await revokeApiKey(services, actor, typedId(id));
        printResult(flags, { success: true }, [['Revoked the key.']]);
      }),
    );
}
