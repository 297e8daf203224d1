import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';
import type { Role } from '../../src/contract/roles.ts';
import { Client, callApi, type Reply } from './client.ts';
import type { Stowage } from './stowage.ts';

export const PASSWORD = 'correct horse battery';

export function newAddress(role = 'owner') {
  return `${role}-${randomUUID().slice(0, 8)}@example.com`;
}

export function tokenOf(link: string) {
  return new URL(link).searchParams.get('token') as string;
}

/** The set-up link in a server's start-up message. */
export function setupLinkOf(stowage: Stowage) {
  return /http\S+\/setup\?token=\S+/.exec(stowage.stdout)?.[0] as string;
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
  async addMember(role: Role, email = newAddress(role), projectIds?: string[]) {
    const invited = await this.post('/invitations', { email, role, projectIds, sendMail: false });
    expect(invited.status, invited.body.message).toBe(201);
    const answer = { token: tokenOf(invited.body.link), password: PASSWORD };
    const accepted = await callApi(this.stowage.url, 'POST', '/auth/invitation', answer);
    expect(accepted.status, accepted.body.message).toBe(200);
    return new Dashboard(this.stowage, this.client, email, cookieOf(accepted));
  }

  async userId(): Promise<string> {
    return (await this.api('GET', '/me')).body.user.id;
  }
}

/** A new workspace and its owner, signed in. A server's first owner is its administrator. */
export async function newOwner(
  stowage: Stowage,
  { email = newAddress(), plan = 'unlimited', name = 'My workspace' } = {},
) {
  const flags = ['--name', name, '--plan', plan, '--email', email, '--password-stdin'];
  const client = new Client(stowage.url, await stowage.arrange(['init', ...flags], PASSWORD));
  return new Dashboard(stowage, client, email, await signIn(stowage.url, email));
}
