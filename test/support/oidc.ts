// A real OpenID provider on loopback, with a sign-in page of one field.
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';
import { afterAll } from 'vitest';

const CLIENT = { client_id: 'stowage', client_secret: 'a secret: with/odd+signs' };
const FORM = '<!doctype html><form method="post"><label>Login <input name="login"></label></form>';

async function interact(provider: Provider, request: IncomingMessage, response: ServerResponse) {
  if (request.method === 'GET') return response.setHeader('content-type', 'text/html').end(FORM);
  const accountId = new URLSearchParams(await text(request)).get('login');
  if (!accountId) return provider.interactionFinished(request, response, { error: 'access_denied' });
  const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
  grant.addOIDCScope('openid email profile');
  const result = { login: { accountId }, consent: { grantId: await grant.save() } };
  return provider.interactionFinished(request, response, result);
}

export function useOidcProvider() {
  const people = new Map<string, object>();
  const server = createServer();
  afterAll(() => {
    server.close().closeAllConnections();
  });
  return {
    /** Gives their login. */
    person(email: string, verified: unknown = true, login: string = randomUUID()) {
      people.set(login, { email, email_verified: verified, name: 'From the provider' });
      return login;
    },
    /** Starts it, and gives the settings for the Stowage on this port. To a browser, the two are different sites. */
    async env(port: number) {
      await once(server.listen(0, '127.0.0.1'), 'listening');
      const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
      const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
      const provider = new Provider(issuer, {
        clients: [{ ...CLIENT, redirect_uris: [`http://localhost:${port}/api/v1/auth/oidc/callback`] }],
        jwks: { keys: [privateKey.export({ format: 'jwk' })] },
        cookies: { keys: [randomUUID()] },
        claims: { email: ['email', 'email_verified'], profile: ['name'] },
        pkce: { required: () => true },
        ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
        features: { devInteractions: { enabled: false } },
        findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub, ...people.get(sub) }) }),
      });
      const answer = provider.callback();
      server.on('request', (request, response) =>
        request.url?.startsWith('/interaction/')
          ? interact(provider, request, response)
          : answer(request, response),
      );
      return {
        STOWAGE_OIDC_ISSUER: issuer,
        STOWAGE_OIDC_CLIENT_ID: CLIENT.client_id,
        STOWAGE_OIDC_CLIENT_SECRET: CLIENT.client_secret,
      };
    },
  };
}

/** Follows the redirects as a browser would. `atCallback` may change the URL that the provider sends it back to. */
export async function singleSignOn(
  url: string,
  login: string,
  { redirect = '/', atCallback = (back: string) => back } = {},
) {
  const jar = new Map<string, string>();
  const cookie = () => [...jar].flatMap(([name, value]) => (value ? `${name}=${value}` : [])).join('; ');
  let at = new URL(`${url}/api/v1/auth/oidc/start?${new URLSearchParams({ redirect })}`);
  while (/^\/(api|auth|interaction)\b/.test(at.pathname)) {
    const form = at.pathname.startsWith('/interaction/') && {
      method: 'POST',
      body: new URLSearchParams({ login }),
    };
    const target = at.pathname.endsWith('/callback') ? atCallback(at.href) : at;
    const response = await fetch(target, { redirect: 'manual', headers: { cookie: cookie() }, ...form });
    const body = await response.text();
    for (const [name, value] of response.headers
      .getSetCookie()
      .map((line) => line.split(';')[0].split(/=(.*)/s)))
      jar.set(name, value);
    const location = response.headers.get('location');
    if (location === null) throw new Error(`${at} answered ${response.status}: ${body}`);
    at = new URL(location, at);
  }
  return { at, problem: at.searchParams.get('problem'), cookie: cookie() };
}
