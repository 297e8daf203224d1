import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';
import type { Role } from '../../src/contract/roles.ts';
import { Client, callApi, type Reply } from './client.ts';
import type { Stowage } from './stowage.ts';

export const PASSWORD = 'correct horse battery';

export function newAddress(role = 'owner') {
  return `${role}-${randomUUID().slice(0, 8)}@example.com`;
}

/** What a reply sets, as a Cookie header. */
export function cookieOf(reply: Reply) {
  return reply.headers
    .getSetCookie()
    .map((cookie) => cookie.split(';')[0])
    .join('; ');
}

/** Gives the Cookie header of a sign-in that must succeed. */
export async function signIn(url: string, email: string, password = PASSWORD) {
  const reply = await callApi(url, 'POST', '/auth/sign-in/email', { email, password });
  expect(reply.status, reply.body.message).toBe(200);
  return cookieOf(reply);
}

/** A signed-in member of one workspace. Paths are relative to `/api/v1/workspaces/:workspaceId`. */
export class Dashboard {
  constructor(
    readonly stowage: Stowage,
    /** The key routes, with the workspace's first key. */
    readonly client: Client,
    readonly email: string,
    readonly cookie: string,
  ) {}

  get workspaceId() {
    return this.client.workspaceId;
  }

  get projectId() {
    return this.client.projectId;
  }

  /** For `openPage({ session })`. */
  get session() {
    return { url: this.stowage.url, cookie: this.cookie };
  }

  /** The address of one of the workspace's pages, such as `/files`. */
  pageUrl(path = '') {
    return `${this.stowage.url}/w/${this.workspaceId}${path}`;
  }

  /** Any route under `/api/v1`, with the cookie. */
  api(method: string, path: string, body?: unknown, headers: Record<string, string> = {}) {
    return callApi(this.stowage.url, method, path, body, { cookie: this.cookie, ...headers });
  }

  call(method: string, path: string, body?: unknown, headers?: Record<string, string>) {
    return this.api(method, `/workspaces/${this.workspaceId}${path}`, body, headers);
  }

  get(path: string) {
    return this.call('GET', path);
  }

  post(path: string, body: unknown = {}) {
    return this.call('POST', path, body);
  }

  put(path: string, body: unknown) {
    return this.call('PUT', path, body);
  }

  patch(path: string, body: unknown) {
    return this.call('PATCH', path, body);
  }

  delete(path: string, body?: unknown) {
    return this.call('DELETE', path, body);
  }

  /** A new account with this role here, signed in. */
  async addMember(role: Role, email = newAddress(role)) {
    await this.stowage.json(['init', '--email', email, '--password-stdin'], PASSWORD);
    await this.stowage.sql(
      `update memberships set workspace_id = '${this.workspaceId}', role = '${role}' where user_id = (select id from users where email = '${email}')`,
    );
    return new Dashboard(this.stowage, this.client, email, await signIn(this.stowage.url, email));
  }
}

/** A new workspace and its owner, signed in. A server's first owner is its administrator. */
export async function newOwner(
  stowage: Stowage,
  { email = newAddress(), plan = 'unlimited', name = 'My workspace' } = {},
) {
  const flags = ['--name', name, '--plan', plan, '--email', email, '--password-stdin'];
  const client = new Client(stowage.url, await stowage.json(['init', ...flags], PASSWORD));
  return new Dashboard(stowage, client, email, await signIn(stowage.url, email));
}
