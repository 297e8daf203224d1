import { expect } from 'vitest';
import { callApi } from './client.ts';
import { Dashboard } from './dashboard.ts';

/** The workspace routes, as a script with an access token calls them. */
export class TokenHolder extends Dashboard {
  constructor(
    maker: Dashboard,
    readonly token: string,
    readonly tokenId: string,
  ) {
    super(maker.stowage, maker.client, maker.email, '');
  }

  get headers() {
    return { authorization: `Bearer ${this.token}` };
  }

  override api(method: string, path: string, body?: unknown, headers: Record<string, string> = {}) {
    return callApi(this.stowage.url, method, path, body, { ...this.headers, ...headers });
  }
}

export async function newToken(maker: Dashboard, fields: Record<string, unknown> = {}) {
  const { status, body } = await maker.post('/tokens', { name: 'Script', role: 'member', ...fields });
  expect(status, body.message).toBe(201);
  return new TokenHolder(maker, body.token, body.accessToken.id);
}
