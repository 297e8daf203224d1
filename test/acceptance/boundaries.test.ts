import { randomUUID } from 'node:crypto';
import { beforeAll, describe, expect, test } from 'vitest';
import { ROLES, type Role } from '../../src/contract/roles.ts';
import { callApi, send } from '../support/client.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { useSmtp } from '../support/smtp.ts';
import { useStowage } from '../support/stowage.ts';
import { newToken, type TokenHolder } from '../support/tokens.ts';
import { useReceiver } from '../support/webhook-receiver.ts';
import { furnish, type Ids, SAMPLES, type Sample } from '../support/workspace-routes.ts';

const WORKSPACE = '/api/v1/workspaces/:workspaceId';
const PLACEHOLDER = /:([a-z]\w*(?:Id|Url))\b/g;
const TABLES =
  'workspaces memberships invitations projects api_keys files folders upload_sessions webhooks intakes intake_submissions intake_requests erasures audit_entries'.split(
    ' ',
  );

/** The routes under `/api` that are meant to answer without a key or a cookie. */
const OPEN =
  /^\/api\/v1\/(openapi\.json|intake\/:slug.*|auth\/(status|options|sign-in\/(email|passkey.*)|second-factor.*|oidc\/.*|sign-out|sign-up.*|setup|invitation|(forgot|reset)-password))$/;

const FOR_PEOPLE_ONLY =
  /^(DELETE $|POST \/tokens|PUT \/second-factor|(POST|PATCH|DELETE) \/(members|invitations))/;
/** The routes that a token or a member with `projectIds` may use. Any other concerns the whole workspace. */
const PER_PROJECT = /^(\w+ \/(files|folders|uploads|intakes|erasures|quarantine|projects\/)|GET \/projects)/;

const smtp = useSmtp();
const receiver = useReceiver();
const stowage = useStowage({
  env: () => ({
    ...smtp.env,
    NODE_OPTIONS: `--import=${new URL('../support/print-routes.mjs', import.meta.url)}`,
  }),
});

let neighbour: Dashboard;
let owner: Dashboard;
let members: Record<Role, Dashboard>;
let tokens: Record<Role, TokenHolder>;
/** An owner's token for the project of `limitedIds`, beside that of `ids` in the same workspace. */
let limited: TokenHolder;
/** An admin who is limited to that project, and a token that they made without naming it. */
let limitedAdmin: Dashboard;
let limitedAdminToken: TokenHolder;
let limitedIds: Ids;
let ids: Ids;
let neighbourIds: Ids;

beforeAll(async () => {
  // The neighbour is the instance's administrator, which must not let them in either.
  neighbour = await newOwner(stowage);
  owner = await newOwner(stowage);
  members = {
    owner,
    admin: await owner.addMember('admin'),
    member: await owner.addMember('member'),
    viewer: await owner.addMember('viewer'),
  };
  [ids, limitedIds, neighbourIds] = await Promise.all(
    [owner, owner, neighbour].map((who) => furnish(who, receiver.url)),
  );
  // All the owner's, so that it is the token's role that counts.
  tokens = Object.fromEntries(
    await Promise.all(ROLES.map(async (role) => [role, await newToken(owner, { role })])),
  );
  limited = await newToken(owner, { role: 'owner', projectIds: [limitedIds.projectId] });
  limitedAdmin = await owner.addMember('admin', undefined, [limitedIds.projectId]);
  limitedAdminToken = await newToken(limitedAdmin, { role: 'admin' });
});

/** HEAD is left out: Fastify answers it with the hooks and the handler of the GET. */
function mountedRoutes(): string[][] {
  const routes = stowage.logs().flatMap(({ mounted }) => (mounted ? [mounted.split(' ')] : []));
  return routes.filter(
    ([method, url]) => method !== 'HEAD' || !routes.some((other) => other.join() === `GET,${url}`),
  );
}

function attempt(sample: Sample, workspaceId: string, given: Ids, headers: Record<string, string>) {
  const values: Ids = { ...given, receiverUrl: receiver.url };
  const fill = (text: string) =>
    text.replace(PLACEHOLDER, (_, name) => values[name] ?? expect.unreachable(`furnish() gives no ${name}`));
  const [method, pattern] = sample.route.split(' ');
  const path = fill(`${sample.path ?? pattern}${sample.query ? `?${sample.query}` : ''}`);
  const body = sample.body === undefined ? undefined : JSON.parse(fill(JSON.stringify(sample.body)));
  return callApi(stowage.url, method, `/workspaces/${workspaceId}${path}`, body, headers);
}

const snapshot = () =>
  Promise.all(
    TABLES.map(async (table) =>
      (await stowage.sql(`select * from ${table}`)).map((row) => JSON.stringify(row)).sort(),
    ),
  );

async function expectRefused(samples: Sample[], status: number, headers: Record<string, string>) {
  const before = await snapshot();
  for (const sample of samples) {
    expect.soft((await attempt(sample, owner.workspaceId, ids, headers)).status, sample.route).toBe(status);
  }
  expect(await snapshot()).toEqual(before);
}

const allows = (role: Role, sample: Sample) => ROLES.indexOf(role) >= ROLES.indexOf(sample.role);

const perProject = SAMPLES.filter(({ route }) => PER_PROJECT.test(route));

/** A limited member also has tokens of their own. */
const forLimitedMember = SAMPLES.filter(
  (sample) => perProject.includes(sample) || / \/tokens/.test(sample.route),
);

const OUTSIDERS = ['workspace', 'project', 'project, for a limited member'] as const;

/** A caller to whom the things in `ids` are another workspace's, or another project's. */
function outsider(kind: (typeof OUTSIDERS)[number]) {
  if (kind === 'workspace') {
    const { workspaceId, cookie } = neighbour;
    return { samples: SAMPLES, workspaceId, ownIds: neighbourIds, headers: { cookie } };
  }
  const within = { workspaceId: owner.workspaceId, ownIds: limitedIds };
  return kind === 'project'
    ? { ...within, samples: perProject, headers: limited.headers }
    : { ...within, samples: forLimitedMember, headers: { cookie: limitedAdmin.cookie } };
}

describe("the server's route table", () => {
  test('has a sample request for every workspace route, and no other', () => {
    const mounted = mountedRoutes().filter(([, url]) => url.startsWith('/api/v1/workspaces/'));
    const routes = mounted.map(([method, url]) => `${method} ${url.replace(WORKSPACE, '')}`);
    expect(new Set(routes)).toEqual(new Set(SAMPLES.map(({ route }) => route)));
  });

  test('has no other API route that answers a stranger or an access token', async () => {
    const closed = mountedRoutes().filter(
      ([, url]) => url.startsWith('/api/') && !url.startsWith(WORKSPACE) && !OPEN.test(url),
    );
    expect(closed).toContainEqual(['GET', '/api/v1/me']);
    for (const [method, url] of closed) {
      for (const headers of [undefined, tokens.owner.headers]) {
        const { status } = await send(stowage.url + url.replace(/:\w+/g, owner.workspaceId), {
          method,
          headers,
        });
        expect.soft(status, `${method} ${url}`).toBe(401);
      }
    }
  });
});

describe('every workspace route, changing nothing,', () => {
  test('refuses a stranger', () => expectRefused(SAMPLES, 401, {}));

  test("refuses the workspace's own API key", () =>
    expectRefused(SAMPLES, 401, { authorization: `Bearer ${owner.client.apiKey}` }));

  test("does not exist for another workspace's owner", () =>
    expectRefused(SAMPLES, 404, { cookie: neighbour.cookie }));

  test("does not exist for another workspace's token", async () =>
    expectRefused(SAMPLES, 404, (await newToken(neighbour, { role: 'owner' })).headers));

  test.each(ROLES)('refuses a token with the role %s what is above it, tokens and the team', (role) =>
    expectRefused(
      SAMPLES.filter((sample) => !allows(role, sample) || FOR_PEOPLE_ONLY.test(sample.route)),
      403,
      tokens[role].headers,
    ),
  );

  test('refuses a token with projectIds, unless it stays within projects', () =>
    expectRefused(
      SAMPLES.filter((sample) => !perProject.includes(sample)),
      403,
      limited.headers,
    ));

  test('refuses a limited member and their token, unless it stays within projects', async () => {
    const outside = (allowed: Sample[]) => SAMPLES.filter((sample) => !allowed.includes(sample));
    await expectRefused(outside(forLimitedMember), 403, { cookie: limitedAdmin.cookie });
    await expectRefused(outside(perProject), 403, limitedAdminToken.headers);
  });

  test('refuses a write from another origin', () => {
    const writes = SAMPLES.filter(({ route }) => !route.startsWith('GET'));
    return expectRefused(writes, 403, { cookie: owner.cookie, origin: 'https://elsewhere.example' });
  });

  test.each(['viewer', 'member', 'admin'] as const)('refuses the role %s what is above it', (role) =>
    expectRefused(
      SAMPLES.filter((sample) => !allows(role, sample)),
      403,
      { cookie: members[role].cookie },
    ),
  );

  test.each(OUTSIDERS)(
    'treats exactly like one that does not exist, wherever it stands, the id of another %s',
    async (kind) => {
      const { samples, workspaceId, ownIds, headers } = outsider(kind);
      const before = await snapshot();
      for (const sample of samples) {
        const text = JSON.stringify([sample.path ?? sample.route, sample.query, sample.body]);
        const names = [...text.matchAll(PLACEHOLDER)].map(([, name]) => name).filter((name) => name in ids);
        // Each alone among the caller's own ids, and then all of them together.
        for (const swapped of [...names.map((name) => [name]), ...(names.length > 1 ? [names] : [])]) {
          const answerTo = async (idOf: (name: string) => string) => {
            const given = { ...ownIds, ...Object.fromEntries(swapped.map((name) => [name, idOf(name)])) };
            const { status, body } = await attempt(sample, workspaceId, given, headers);
            return { status, body: JSON.stringify(body)?.replace(/[\da-f-]{36}/g, 'id') };
          };
          const answer = await answerTo((name) => ids[name]);
          const label = `${sample.route} with the ${swapped} of another ${kind}`;
          expect.soft(answer, label).toEqual(await answerTo(() => randomUUID()));
          if (answer.body !== '{"items":[],"nextCursor":null}') expect.soft(answer.status, label).toBe(404);
        }
      }
      expect(await snapshot()).toEqual(before);
    },
  );
});

test.each(OUTSIDERS)('no reply holds anything of another %s', async (kind) => {
  const { samples, workspaceId, ownIds, headers } = outsider(kind);
  const secrets = [
    ...Object.values(ids),
    owner.projectId,
    ...(kind === 'workspace' ? [owner.workspaceId, owner.email] : []),
  ];
  for (const sample of samples.filter(({ route }) => route.startsWith('GET'))) {
    const { status, bytes } = await attempt(sample, workspaceId, ownIds, headers);
    expect
      .soft([status, secrets.filter((secret) => bytes.includes(secret))], sample.route)
      .toEqual([200, []]);
  }
});

test("a selection that mixes two workspaces' files reaches only the caller's", async () => {
  const own = (await neighbour.client.upload('own.txt')).session.fileId;
  const fileIds = [own, ids.otherFileId];
  const before = (await owner.get(`/files/${ids.otherFileId}`)).body;
  const { bytes } = await send((await neighbour.post('/files/archive', { fileIds })).body.archive.url);
  expect([bytes.includes('own.txt'), bytes.includes(before.file.name)]).toEqual([true, false]);
  await neighbour.post('/files/bulk-update', { fileIds, isPublic: true });
  await neighbour.post('/files/bulk-delete', { fileIds });
  expect((await owner.get(`/files/${ids.otherFileId}`)).body).toEqual(before);
});

// This also shows that the samples are valid, so that the refusals above are not for some other fault.
async function expectAllowed(samples: Sample[], given: Ids, headers: Record<string, string>) {
  for (const sample of samples) {
    const { status, body } = await attempt(sample, owner.workspaceId, given, headers);
    expect
      .soft(sample.status ? [sample.status] : [200, 201, 202], `${sample.route}: ${body?.message}`)
      .toContain(status);
  }
}

test.each(ROLES)('the role %s can use every route that is meant for it', async (role) => {
  const fresh = {
    ...(await furnish(owner, receiver.url)),
    tokenId: (await newToken(members[role], { role })).tokenId,
  };
  await expectAllowed(
    SAMPLES.filter((sample) => allows(role, sample)),
    fresh,
    { cookie: members[role].cookie },
  );
});

test.each(ROLES)('a token with the role %s can use every route that is meant for it', async (role) => {
  const { tokenId, headers } = tokens[role];
  const samples = SAMPLES.filter((sample) => allows(role, sample) && !FOR_PEOPLE_ONLY.test(sample.route));
  // It revokes itself last.
  samples.sort(
    (one, other) => Number(one.route.includes(':tokenId')) - Number(other.route.includes(':tokenId')),
  );
  await expectAllowed(
    samples,
    { ...(role === 'viewer' ? ids : await furnish(owner, receiver.url)), tokenId },
    headers,
  );
});

test('a token with projectIds can use every route within its project', () =>
  expectAllowed(perProject, limitedIds, limited.headers));

test('a limited member can use every route within their project', async () => {
  const fresh = { ...(await furnish(owner, receiver.url)), tokenId: limitedAdminToken.tokenId } as Ids;
  await owner.patch(`/members/${await limitedAdmin.userId()}`, { projectIds: [fresh.projectId] });
  await expectAllowed(forLimitedMember, fresh, { cookie: limitedAdmin.cookie });
});
