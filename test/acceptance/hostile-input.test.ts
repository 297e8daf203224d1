// Spoils one place at a time in a valid request for every route that the server mounts.
// For a longer search, set STOWAGE_FUZZ_TRIES (values for each place) and STOWAGE_FUZZ_SEED.
import { Agent, type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import {
  type Dashboard,
  newAddress,
  newOwner,
  PASSWORD,
  setupLinkOf,
  tokenOf,
} from '../support/dashboard.ts';
import { factorRequests } from '../support/hostile/factor-requests.ts';
import { bodyOf, type Draft, type Mounted, placesOf } from '../support/hostile/mutations.ts';
import * as valid from '../support/hostile/valid-requests.ts';
import { useSmtp } from '../support/smtp.ts';
import { startStowage, useStowage } from '../support/stowage.ts';
import { useReceiver } from '../support/webhook-receiver.ts';

const TRIES = Number(process.env.STOWAGE_FUZZ_TRIES ?? 5);
const SEED = Number(process.env.STOWAGE_FUZZ_SEED ?? 1);
const VALIDATOR_WORDS = /Invalid (input|option|string|ISO)|Too (big|small):|Unrecognized key/;
const AT_THE_DOOR = [401, 403, 404, 429];

const smtp = useSmtp();
const receiver = useReceiver();
const stowage = useStowage({
  env: () => ({
    ...smtp.env,
    STOWAGE_LOG_LEVEL: 'error',
    STOWAGE_SIGN_UP: 'open',
    STOWAGE_TRUST_PROXY: '127.0.0.1',
    STOWAGE_WEBHOOK_ALLOW_CIDRS: '127.0.0.1/32',
    NODE_OPTIONS: `--import=${new URL('../support/hostile/print-inputs.mjs', import.meta.url)}`,
  }),
});
const agent = new Agent({ keepAlive: true });
const tried = new Set<string>();
let draws = 0;
let owner: Dashboard;

beforeAll(async () => {
  // Only the server needs it, and with it every command would take a process of its own.
  delete stowage.env.NODE_OPTIONS;
  owner = await newOwner(stowage);
});
afterAll(() => agent.destroy());

const mounted = (): Mounted[] => stowage.logs().filter((line) => line.route && line.query);

/** Not with `fetch`, which would tidy or refuse much of this. */
async function exchange(port: number, route: string, draft: Draft) {
  const [method, pattern] = route.split(' ');
  const query = Object.entries(draft.query ?? {}).map((pair) => pair.join('='));
  const path = `${pattern.replace(/:(\w+)|\*/g, (_, name = '*') => draft.params[name] ?? 'a')}${query.length > 0 ? '?' : ''}${query.join('&')}`;
  const body = bodyOf(draft);
  const framing = body !== undefined && {
    'content-type': 'application/json',
    'content-length': Buffer.byteLength(body),
  };
  const options = { host: '127.0.0.1', port, agent, method, path, signal: AbortSignal.timeout(60_000) };
  const sent = JSON.stringify({
    path: path.slice(0, 300),
    body: body?.toString().slice(0, 300),
    headers: JSON.stringify(draft.headers)?.slice(0, 400),
  });
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request({ ...options, headers: { ...framing, ...draft.headers } }, resolve)
        .on('error', reject)
        .end(body);
    });
    return { sent, status: response.statusCode as number, reply: await text(response) };
  } catch (error) {
    return { sent, status: 0, reply: String(error) };
  }
}

function isFlatError(reply: string) {
  if (!reply.startsWith('{')) return false;
  const { error, message, requestId } = JSON.parse(reply);
  return /^[A-Z_]+$/.test(error) && [message, requestId].every((value) => typeof value === 'string' && value);
}

async function spoil(requests: [string, valid.Maker][], { port = stowage.port, mustGetIn = true } = {}) {
  const table = mounted();
  const faults = [];
  for (const [route, make] of requests) {
    const inputs =
      table.find((each) => each.route === route) ?? expect.unreachable(`${route} is not mounted`);
    const renew = async () => ({ params: {}, ...(await make()) });
    let draft = await renew();
    let gotIn = false;
    const attempt = async (name: string, spoilt: Draft) => {
      const { sent, status, reply } = await exchange(port, route, spoilt);
      const isSuccess = status >= 200 && status < 400;
      const isRefusal = status >= 400 && status < 500 && (route.startsWith('HEAD') || isFlatError(reply));
      if (!isSuccess && !isRefusal)
        faults.push(`${route} ${name}: ${status} ${reply.slice(0, 100)} for ${sent}`);
      if (VALIDATOR_WORDS.test(reply)) faults.push(`${route} ${name} answers ${reply.slice(0, 200)}`);
      gotIn ||= status !== 400 && !AT_THE_DOOR.includes(status);
      if (isSuccess && !/^(GET|HEAD|OPTIONS)/.test(route)) draft = await renew();
    };
    for (const { name, changes } of placesOf(inputs, draft)) {
      const size = Math.min(TRIES, changes.length);
      const some = fc.shuffledSubarray(changes, { minLength: size, maxLength: size });
      for (const change of fc.sample(some, { seed: SEED + draws++, numRuns: 1, unbiased: true })[0])
        await attempt(name, change(draft));
    }
    await attempt('unspoilt', draft);
    if (mustGetIn && !gotIn) faults.push(`${route} refused every request, so its handler was not tried`);
    tried.add(route);
  }
  expect(faults).toEqual([]);
}

describe('spoilt requests get a success or a flat refusal', { timeout: 900_000 }, () => {
  test('with a key or a signed URL', async () =>
    spoil(Object.entries(await valid.keyAndEdgeRequests(owner))));

  test("from an intake's visitor", async () =>
    spoil(Object.entries(await valid.visitorRequests(owner, smtp))));

  test('about accounts', async () => spoil(Object.entries(await valid.accountRequests(owner, smtp))));

  test('about second factors', async () => spoil(Object.entries(await factorRequests(owner))));

  test('in a workspace', async () => spoil(await valid.workspaceRequests(owner, receiver.url)));

  test('on a server that is not set up yet', async () => {
    const fresh = await startStowage();
    const token = tokenOf(setupLinkOf(fresh));
    const requests = {
      'GET /api/v1/auth/setup': () => ({ query: { token } }),
      'POST /api/v1/auth/setup': () => ({ json: { token, email: newAddress(), password: PASSWORD } }),
    };
    await spoil(Object.entries(requests), { port: fresh.port });
  });

  test('on every other route, none of which writes', async () => {
    const all = mounted().map(({ route }) => route);
    // Fastify answers such a HEAD with the handler of the GET.
    const hasGet = (route: string) => route.startsWith('HEAD') && all.includes(route.replace('HEAD', 'GET'));
    const rest = all.filter((route) => !tried.has(route) && !hasGet(route));
    expect(
      rest.filter((route) => !/^(GET|OPTIONS)/.test(route)),
      'routes without a valid request',
    ).toEqual([]);
    await spoil(
      rest.map((route) => [route, () => ({})]),
      { mustGetIn: false },
    );
  });

  test('and the server goes on working, with no error in its log', async () => {
    expect((await owner.client.upload()).session.status).toBe('COMPLETED');
    expect(stowage.logs().filter(({ level }) => level)).toEqual([]);
  });
});
