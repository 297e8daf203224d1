// Projects, credentials and webhook endpoints.
import { pathTo } from '../server/connection.ts';
import type { CallOptions } from '../server/options.ts';
import type { Listing, Routes } from './routes.ts';
import type {
  AccessToken,
  ApiKey,
  NewApiKey,
  NewProject,
  NewWebhook,
  Project,
  ProjectSettings,
  ProjectSummary,
  Webhook,
  WebhookChange,
} from './types.ts';

export interface Projects {
  list(options?: CallOptions): Listing<ProjectSummary>;
  get(projectId: string, options?: CallOptions): Promise<ProjectSummary>;
  create(project: NewProject, options?: CallOptions): Promise<Project>;
  update(projectId: string, change: Partial<ProjectSettings>, options?: CallOptions): Promise<Project>;
  /** With its files and intakes. */
  delete(projectId: string, options?: CallOptions): Promise<void>;
  /** Ends every expiring download URL and every upload URL given out so far. */
  revokeUrls(projectId: string, options?: CallOptions): Promise<void>;
}

export interface ApiKeys {
  list(filter?: { status?: 'active' | 'revoked' }, options?: CallOptions): Listing<ApiKey>;
  /** `key` is the secret, which no later call gives. */
  create(key: NewApiKey, options?: CallOptions): Promise<{ apiKey: ApiKey; key: string }>;
  revoke(apiKeyId: string, options?: CallOptions): Promise<void>;
}

/** A token cannot make tokens. Below the role admin, it sees only itself. */
export interface Tokens {
  list(options?: CallOptions): Listing<AccessToken>;
  revoke(tokenId: string, options?: CallOptions): Promise<void>;
}

export interface Webhooks {
  list(options?: CallOptions): Listing<Webhook>;
  /** No later call gives the secret. */
  create(webhook: NewWebhook, options?: CallOptions): Promise<{ webhook: Webhook; secret: string }>;
  update(webhookId: string, change: WebhookChange, options?: CallOptions): Promise<Webhook>;
  delete(webhookId: string, options?: CallOptions): Promise<void>;
}

export function projectsOf(routes: Routes): Projects {
  return {
    list: (options) => routes.list('/projects', {}, options),
    get: async (id, options) =>
      (await routes.read<{ project: ProjectSummary }>(pathTo('/projects', id), {}, options)).project,
    create: async (project, options) =>
      (await routes.once<{ project: Project }>('POST', '/projects', project, options)).project,
    update: async (id, change, options) =>
      (await routes.repeatable<{ project: Project }>('PATCH', pathTo('/projects', id), change, options))
        .project,
    delete: async (id, options) => routes.remove(pathTo('/projects', id), options),
    async revokeUrls(id, options) {
      await routes.repeatable('POST', `${pathTo('/projects', id)}/revoke-urls`, undefined, options);
    },
  };
}

export function apiKeysOf(routes: Routes): ApiKeys {
  return {
    list: (filter = {}, options) => routes.list('/api-keys', filter, options),
    create: (key, options) => routes.once('POST', '/api-keys', key, options),
    revoke: async (id, options) => routes.remove(pathTo('/api-keys', id), options),
  };
}

export function tokensOf(routes: Routes): Tokens {
  return {
    list: (options) => routes.list('/tokens', {}, options),
    revoke: async (id, options) => routes.remove(pathTo('/tokens', id), options),
  };
}

export function webhooksOf(routes: Routes): Webhooks {
  return {
    list: (options) => routes.list('/webhooks', {}, options),
    create: (webhook, options) => routes.once('POST', '/webhooks', webhook, options),
    update: async (id, change, options) =>
      (await routes.repeatable<{ webhook: Webhook }>('PATCH', pathTo('/webhooks', id), change, options))
        .webhook,
    delete: async (id, options) => routes.remove(pathTo('/webhooks', id), options),
  };
}
