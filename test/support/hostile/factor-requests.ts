import { createHash, randomUUID } from 'node:crypto';
import type { Dashboard } from '../dashboard.ts';
import { addApp, addPasskey, keyIn, Passkey, totpCode } from '../factors.ts';
import type { Maker } from './valid-requests.ts';

const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');

/** Made by somebody who has no password, and has just signed in, since checking one is slow on purpose. */
export async function factorRequests(owner: Dashboard): Promise<Record<string, Maker>> {
  const { stowage } = owner;
  const person = await owner.addMember('member');
  const userId = await person.userId();
  await stowage.sql(`update user_credentials set password_hash = null where user_id = '${userId}'`);
  const passkey = await addPasskey(person);
  const post = async (path: string, cookie = person.cookie) =>
    (await person.api('POST', path, {}, { cookie })).body;
  const as = (json?: object, params = {}) => ({ headers: { cookie: person.cookie }, json, params });
  const security = async () => (await person.api('GET', '/me/security')).body;
  const removeApp = () => person.api('DELETE', '/auth/factors/totp', {});
  const passkeySignIn = async () => passkey.answer(await post('/auth/sign-in/passkey/options'));

  async function halfWay() {
    const token = randomUUID();
    await stowage.sql(
      `insert into sign_in_steps (token_hash, kind, user_id, expires_at) values ('${sha256(token)}', 'oidc', '${userId}', ${Date.now() + 600_000})`,
    );
    return { cookie: `stowage.second_factor=${token}` };
  }

  async function removeSpares() {
    for (const { id } of (await security()).passkeys.slice(1))
      await person.api('DELETE', `/auth/factors/passkeys/${id}`, {});
  }

  return {
    'GET /api/v1/me/security': () => as(),
    'GET /api/v1/me/sessions': () => as(),
    'POST /api/v1/auth/factors/totp': () => as({}),
    'POST /api/v1/auth/factors/totp/confirm': async () => {
      await removeApp();
      return as({ code: totpCode(keyIn((await post('/auth/factors/totp')).uri), Date.now()) });
    },
    'DELETE /api/v1/auth/factors/totp': async () => {
      if (!(await security()).totp) await addApp(person);
      return as({});
    },
    'POST /api/v1/auth/factors/passkeys/options': () => as({}),
    'POST /api/v1/auth/factors/passkeys': async () => {
      await removeSpares();
      const options = await post('/auth/factors/passkeys/options');
      return as({ name: 'Key', credential: new Passkey(stowage.url).create(options) });
    },
    'DELETE /api/v1/auth/factors/passkeys/:id': async () => {
      await addPasskey(person);
      return as({}, { id: (await security()).passkeys.at(-1).id });
    },
    'POST /api/v1/auth/factors/recovery-codes': () => as({}),
    'POST /api/v1/auth/sign-in/passkey/options': () => ({}),
    'POST /api/v1/auth/sign-in/passkey': async () => ({ json: await passkeySignIn() }),
    'GET /api/v1/auth/second-factor': async () => ({ headers: await halfWay() }),
    'POST /api/v1/auth/second-factor': async () => ({
      headers: await halfWay(),
      json: { code: (await post('/auth/factors/recovery-codes')).recoveryCodes[0] },
    }),
    'POST /api/v1/auth/second-factor/passkey/options': async () => ({ headers: await halfWay() }),
    'POST /api/v1/auth/second-factor/passkey': async () => {
      const headers = await halfWay();
      return {
        headers,
        json: passkey.answer(await post('/auth/second-factor/passkey/options', headers.cookie)),
      };
    },
    'DELETE /api/v1/me/sessions/:id': async () => {
      await person.api('POST', '/auth/sign-in/passkey', await passkeySignIn());
      return as(undefined, { id: (await person.api('GET', '/me/sessions')).body.items[1].id });
    },
  };
}
