import { type Command, Option } from 'commander';
import {
  newWebhook,
  type Webhook,
  type WebhookWithSecret,
  webhookChanges,
} from '../contract/dashboard/webhooks.ts';
import { EVENT_TYPES } from '../contract/events.ts';
import { UPLOAD_SOURCES } from '../contract/schemas/files.ts';
import {
  createWebhook,
  deleteWebhook,
  listWebhooks,
  rotateSecret,
  updateWebhook,
} from '../features/webhooks/index.ts';
import type { Actor } from '../platform/http/routes.ts';
import { validate } from '../platform/http/validation.ts';
import type { Services } from '../platform/services.ts';
import {
  allPages,
  inWorkspace,
  listOption,
  typedId,
  type WorkspaceFlags,
  withProjects,
  workspaceCommand,
} from './operator.ts';
import { printResult, printWithSecret } from './tables.ts';

interface WebhookFlags extends WorkspaceFlags {
  url?: string;
  description?: string;
  event?: string[];
  source?: string[];
  project?: string[];
  allProjects?: boolean;
  enable?: boolean;
  disable?: boolean;
  overlap?: boolean;
}

function statusOf({ enabled, disabledReason, failingSince }: Webhook): string {
  if (enabled) return failingSince ? `failing since ${failingSince}` : 'enabled';
  return disabledReason === 'failing' ? 'disabled after failures' : 'disabled';
}

function rowsOf(webhooks: Webhook[]): string[][] {
  return [
    ['ID', 'URL', 'STATUS', 'EVENTS', 'SOURCES', 'PROJECTS'],
    ...webhooks.map((webhook) => [
      webhook.id,
      webhook.url,
      statusOf(webhook),
      webhook.events.join(','),
      webhook.sources.join(','),
      webhook.projectIds === null ? 'all' : webhook.projectIds.join(',') || 'none',
    ]),
  ];
}

function printNewSecret(flags: WorkspaceFlags, result: WebhookWithSecret): void {
  printWithSecret(flags, result, rowsOf([result.webhook]), { noun: 'secret', secret: result.secret });
}

function fieldsOf({
  url,
  description,
  event,
  source,
  project,
  allProjects,
  enable,
  disable,
}: WebhookFlags): object {
  return {
    url,
    description,
    events: event,
    sources: source,
    projectIds: allProjects ? null : project,
    enabled: disable ? false : enable,
  };
}

function withFields(command: Command): Command {
  return command
    .option('--url <url>', 'where events are posted')
    .option('--description <text>', 'a note on what it is for')
    .addOption(listOption('--event <type>', `${EVENT_TYPES.join(', ')}; at first, all but upload.failed`))
    .addOption(
      listOption('--source <source>', `how the file came in: ${UPLOAD_SOURCES.join(', ')}; at first, all`),
    )
    .addOption(listOption('--project <id>', 'a project whose events it gets; at first, all'));
}

function create(url: string | undefined, flags: WebhookFlags): Promise<void> {
  const wanted = validate(newWebhook, fieldsOf({ url, ...flags }));
  return inWorkspace(withProjects(flags, wanted.projectIds), async (services, actor) =>
    printNewSecret(flags, await createWebhook(services, actor, wanted)),
  );
}

/** The action of a subcommand about one endpoint. */
function onWebhook(
  run: (services: Services, actor: Actor, id: string, flags: WebhookFlags) => Promise<void>,
): (id: string, flags: WebhookFlags) => Promise<void> {
  return (id, flags) =>
    inWorkspace({ ...flags, owning: ['webhooks', id] }, (services, actor) =>
      run(services, actor, typedId(id), flags),
    );
}

export function addWebhooksCommand(program: Command): void {
  const webhooks = program
    .command('webhooks')
    .description('List, create, change and delete webhook endpoints');

  workspaceCommand(webhooks, 'list', 'List the endpoints').action((flags: WorkspaceFlags) =>
    inWorkspace(flags, async (services, actor) => {
      const items = await allPages((page) => listWebhooks(services, actor, page));
      printResult(flags, { items }, rowsOf(items));
    }),
  );

  withFields(workspaceCommand(webhooks, 'create [url]', 'Add an endpoint, and print its secret once')).action(
    create,
  );

  withFields(workspaceCommand(webhooks, 'update <id>', 'Change, enable or disable an endpoint'))
    .addOption(new Option('--all-projects', 'get the events of every project').conflicts('project'))
    .addOption(new Option('--enable', 'send events to it again').conflicts('disable'))
    .option('--disable', 'stop sending events to it')
    .action(
      onWebhook(async (services, actor, id, flags) => {
        const webhook = await updateWebhook(services, actor, id, validate(webhookChanges, fieldsOf(flags)));
        printResult(flags, { webhook }, rowsOf([webhook]));
      }),
    );

  workspaceCommand(webhooks, 'rotate <id>', 'Replace the secret, and print the new one once')
    .option('--overlap', 'sign with the old secret as well for 24 hours')
    .action(
      onWebhook(async (services, actor, id, flags) =>
        printNewSecret(flags, await rotateSecret(services, actor, id, { overlap: flags.overlap ?? false })),
      ),
    );

  workspaceCommand(webhooks, 'delete <id>', 'Delete an endpoint and its log')
    .alias('remove')
    .action(
      onWebhook(async (services, actor, id, flags) => {
        await deleteWebhook(services, actor, id);
        printResult(flags, { success: true }, [['Deleted the webhook.']]);
      }),
    );
}
