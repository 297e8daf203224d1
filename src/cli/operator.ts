/** What the commands that work straight on the database share. */
import { type Command, Option } from 'commander';
import type { Basics } from '../app/adapters.ts';
import { checkHasData } from '../app/data-directory.ts';
import { openServices } from '../app/open-services.ts';
import { readSettings } from '../config/settings.ts';
import { splitList } from '../contract/origins.ts';
import type { Page, PageQuery } from '../contract/schemas/common.ts';
import { commandLineActor } from '../features/audit/index.ts';
import { getWorkspace, listWorkspaces } from '../features/workspaces/index.ts';
import { systemClock } from '../platform/clock.ts';
import { OperatorError } from '../platform/failures.ts';
import type { Actor } from '../platform/http/routes.ts';
import { createLogger } from '../platform/logger.ts';
import type { Services } from '../platform/services.ts';

export interface WorkspaceFlags {
  workspace?: string;
  json?: boolean;
}

/** A table and the id of a row in it. A command about that row needs no `--workspace`. */
type Owned = [table: 'projects' | 'api_keys' | 'access_tokens' | 'webhooks', id: string];

/** A command logs only what is wrong. */
export async function commandBasics(): Promise<Basics> {
  const settings = readSettings();
  const log = await createLogger(settings.logLevel === 'info' ? 'warn' : settings.logLevel);
  return { settings, clock: systemClock, log };
}

/** Works whether or not a server is running. */
export async function withServices(
  run: (services: Services) => Promise<void>,
  { mayCreate = false, scans = false } = {},
): Promise<void> {
  const basics = await commandBasics();
  if (!mayCreate) checkHasData(basics.settings);
  const { services, close } = await openServices(basics, { scans });
  try {
    await run(services);
  } finally {
    await close();
  }
}

async function chooseWorkspace({ db }: Services, id: string | undefined, owning?: Owned): Promise<string> {
  if (id !== undefined) return (await getWorkspace(db, typedId(id))).id;
  if (owning) {
    const [table, rowId] = owning;
    const owner = db.query.selectFrom(table).select('workspace_id').where('id', '=', typedId(rowId));
    const row = await owner.executeTakeFirst();
    if (row === undefined) throw new OperatorError(`Nothing has the id ${rowId}. Check it against the list.`);
    return row.workspace_id;
  }
  const [first, second] = await listWorkspaces(db, 2);
  if (first === undefined) throw new OperatorError('There is no workspace yet. Run `stowage init`.');
  if (second === undefined) return first.id;
  throw new OperatorError(
    'There are several workspaces. Name one with --workspace ID; `stowage limits list` shows them.',
  );
}

export function inWorkspace(
  flags: WorkspaceFlags & { owning?: Owned },
  run: (services: Services, actor: Actor) => Promise<void>,
): Promise<void> {
  return withServices(async (services) =>
    run(services, commandLineActor(await chooseWorkspace(services, flags.workspace, flags.owning))),
  );
}

/** Lets the first project that a command names say which workspace is meant. */
export function withProjects(
  flags: WorkspaceFlags,
  projectIds: string[] | null | undefined,
): WorkspaceFlags & { owning?: Owned } {
  const [projectId] = projectIds ?? [];
  return { ...flags, owning: projectId ? ['projects', projectId] : undefined };
}

/** A subcommand with `--workspace` and `--json`. */
export function workspaceCommand(parent: Command, usage: string, description: string): Command {
  return parent
    .command(usage)
    .description(description)
    .option('--workspace <id>', 'the workspace, if there are several')
    .option('--json', 'print JSON');
}

/** An option that may be repeated, or given a comma-separated list. */
export function listOption(flags: string, description: string): Option {
  return new Option(flags, `${description} (repeat, or separate with commas)`).argParser(
    (text: string, earlier: string[] | undefined) => [...(earlier ?? []), ...splitList(text)],
  );
}

/** A day alone means its start, in UTC. */
export function expiresOption(): Option {
  return new Option(
    '--expires <time>',
    'such as 2030-01-31 or 2030-01-31T12:00:00Z; never by default',
  ).argParser((text: string) => text.replace(/^[\d-]{10}$/, '$&T00:00:00Z'));
}

export function typedId(text: string): string {
  return text.trim().toLowerCase();
}

export async function allPages<Item>(list: (page: PageQuery) => Promise<Page<Item>>): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: string | undefined;
  do {
    const page = await list({ limit: 200, cursor });
    items.push(...page.items);
    cursor = page.nextCursor ?? undefined;
  } while (cursor !== undefined);
  return items;
}
