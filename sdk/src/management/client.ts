import { Connection, type ConnectionOptions, workspaceIdIn } from '../server/connection.ts';
import type { CallOptions } from '../server/options.ts';
import { Stowage } from '../server/stowage.ts';
import { type Erasures, erasuresOf, type Files, type Folders, filesOf, foldersOf } from './library.ts';
import { type Listing, Routes } from './routes.ts';
import type { AuditEntry, AuditFilter } from './types.ts';
import {
  type ApiKeys,
  apiKeysOf,
  type Projects,
  projectsOf,
  type Tokens,
  tokensOf,
  type Webhooks,
  webhooksOf,
} from './workspace.ts';

export interface ManagementOptions extends Omit<ConnectionOptions, 'apiKey'> {
  /** An access token, `stwt_…`. It names its workspace. Keep it on your server. */
  token: string | undefined;
}

/** What the dashboard can do in one workspace, for scripts. */
export class StowageManagement {
  readonly workspaceId: string;
  readonly files: Files;
  readonly folders: Folders;
  readonly erasures: Erasures;
  readonly projects: Projects;
  readonly apiKeys: ApiKeys;
  readonly tokens: Tokens;
  readonly webhooks: Webhooks;
  readonly #routes: Routes;

  constructor({ token, ...options }: ManagementOptions) {
    const workspaceId = workspaceIdIn(token?.trim() ?? '');
    if (!workspaceId) {
      throw new TypeError(
        'The Stowage access token is missing or incomplete. It starts with stwt_, and an API key does not do.',
      );
    }
    const connection = { ...options, apiKey: token };
    const routes = new Routes(new Connection(connection));
    this.workspaceId = workspaceId;
    this.files = filesOf(routes, new Stowage(connection));
    this.folders = foldersOf(routes);
    this.erasures = erasuresOf(routes);
    this.projects = projectsOf(routes);
    this.apiKeys = apiKeysOf(routes);
    this.tokens = tokensOf(routes);
    this.webhooks = webhooksOf(routes);
    this.#routes = routes;
  }

  /** Newest first. */
  auditLog(filter: AuditFilter = {}, options?: CallOptions): Listing<AuditEntry> {
    return this.#routes.list('/audit-log', filter, options);
  }

  /** Any other workspace route that answers JSON, such as `/intakes`. Only a GET is retried after a failure. */
  request<Reply = unknown>(
    method: 'GET' | 'POST' | 'PATCH' | 'PUT' | 'DELETE',
    path: `/${string}`,
    { body, signal }: CallOptions & { body?: object } = {},
  ): Promise<Reply> {
    return this.#routes[method === 'GET' ? 'repeatable' : 'once'](method, path, body, { signal });
  }
}
