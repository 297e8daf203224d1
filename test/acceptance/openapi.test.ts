import { createConfig, lintFromString } from '@redocly/openapi-core';
import { expect, test } from 'vitest';
import { eachOperation } from '../../src/app/reference/openapi-types.ts';
import { EVENT_TYPES } from '../../src/contract/events.ts';
import { replyOf, send } from '../support/client.ts';
import { checkReply } from '../support/openapi.ts';
import { useStowage } from '../support/stowage.ts';

const server = useStowage({
  env: { NODE_OPTIONS: `--import=${new URL('../support/print-routes.mjs', import.meta.url)}` },
});
const document = async () => (await send(`${server.url}/api/v1/openapi.json`)).body;

test("passes Redocly's recommended rules, with warnings as errors", async () => {
  // The document names the address of its own server, and a test's is local.
  const config = await createConfig({
    extends: ['recommended-strict'],
    rules: { 'no-server-example.com': 'off' },
  });
  const problems = await lintFromString({ source: JSON.stringify(await document()), config });
  expect(
    problems.map(({ ruleId, message, location }) => `${ruleId} at ${location[0].pointer}: ${message}`),
  ).toEqual([]);
});

test('describes every key route with its permission, and every event', async () => {
  const { openapi, servers, paths, webhooks } = await document();
  expect({ openapi, servers }).toEqual({ openapi: '3.1.0', servers: [{ url: server.url }] });
  const keyRoutes = eachOperation(paths)
    .filter(({ operation }) => operation.security[0]?.apiKey)
    .map(
      ({ method, name, operation }) => `${method} ${name} ${operation.security.map(({ apiKey }) => apiKey)}`,
    );
  expect(keyRoutes.sort()).toEqual([
    'delete /api/v1/files/{fileId} files.delete',
    'delete /api/v1/uploads/session/{uploadId} files.write',
    'get /api/v1/files/{fileId} files.read',
    'get /api/v1/files/{fileId}/access files.read',
    'get /api/v1/files/{fileId}/info files.read',
    'get /api/v1/public/whoami files.read',
    'get /api/v1/uploads/session/{uploadId} files.read,files.write',
    'post /api/v1/uploads/complete files.write',
    'post /api/v1/uploads/direct files.write',
    'post /api/v1/uploads/session files.write',
    'post /api/v1/uploads/url files.write',
  ]);
  expect(Object.keys(webhooks)).toEqual([...EVENT_TYPES, 'webhook.test']);
});

test('describes every workspace route: give a new one an operationId, a summary, tags and its reply', async () => {
  const described = eachOperation((await document()).paths)
    .filter(({ operation: { summary, tags, responses } }) => {
      return summary && tags?.length && Object.keys(responses).some((status) => status < '400');
    })
    .map(({ method, name }) => `${method.toUpperCase()} ${name.replace(/\{(\w+)\}/g, ':$1')}`);
  const mounted = server
    .logs()
    .flatMap(({ mounted = '' }) => /^(?!HEAD)\w+ \/api\/v1\/workspaces\/:workspaceId.*/.exec(mounted) ?? [])
    .map((route) => route.replace(/\/$/, ''));
  expect(mounted).toContain('GET /api/v1/workspaces/:workspaceId/files/:fileId');
  expect(mounted.filter((route) => !described.includes(route))).toEqual([]);
});

test('the routes for file bytes answer as it says', async () => {
  const { paths } = await document();
  const answered = new Set();
  const expectDocumented = async (status, method, url, headers = {}, body = undefined) => {
    const reply = await replyOf(await fetch(url, { method, headers, body }));
    expect(reply.status).toBe(status);
    const { pathname } = new URL(url);
    await checkReply(server.url, method, pathname, status, reply.body);
    const template = Object.keys(paths).find((path) => pathname.startsWith(path.split('{')[0]));
    const operation = paths[template][method.toLowerCase()];
    answered.add(operation.operationId);
    for (const name of Object.keys(operation.responses[status].headers ?? {}))
      expect(reply.headers.has(name), name).toBe(true);
  };
  const { uploadUrl, resumableUrl } = await server.first.session();
  const tus = { 'tus-resumable': '1.0.0', 'upload-offset': '0' };
  await expectDocumented(412, 'HEAD', resumableUrl);
  await expectDocumented(200, 'HEAD', resumableUrl, tus);
  await expectDocumented(415, 'PATCH', resumableUrl, tus, 'he');
  await expectDocumented(
    204,
    'PATCH',
    resumableUrl,
    { ...tus, 'content-type': 'application/offset+octet-stream' },
    'he',
  );
  await expectDocumented(400, 'PUT', uploadUrl, {}, 'too long');
  await expectDocumented(200, 'PUT', uploadUrl, {}, 'hello');
  for (const isPublic of [false, true]) {
    const { url } = (await server.first.upload('a.txt', 'hello', { isPublic })).file;
    await expectDocumented(200, 'GET', url);
    await expectDocumented(206, 'GET', url, { range: 'bytes=1-2' });
    await expectDocumented(416, 'GET', url, { range: 'bytes=9-' });
  }
  const described = eachOperation(paths).filter(({ name }) => name.startsWith('/v1/'));
  expect(answered).toEqual(new Set(described.map(({ operation }) => operation.operationId)));
});

test('the check that every test relies on refuses a reply that differs', async () => {
  const check = (status, body) => checkReply(server.url, 'POST', '/api/v1/uploads/complete', status, body);
  const good = { fileId: crypto.randomUUID(), status: 'processing' };
  await check(202, good);
  await expect(check(200, good)).rejects.toThrow('not in the OpenAPI document');
  await expect(check(202, { ...good, fileId: 'x' })).rejects.toThrow('/fileId');
  await expect(check(202, { ...good, blobKey: 'x' })).rejects.toThrow('blobKey');
  await expect(check(400, { message: 'No code.' })).rejects.toThrow("'error'");
});

test('/docs runs only its own scripts, and may reach no other host', async () => {
  const { status, headers } = await send(`${server.url}/docs`);
  const policy = String(headers.get('content-security-policy')).split('; ');
  expect(status).toBe(200);
  expect(policy).toEqual(
    expect.arrayContaining(["default-src 'none'", "script-src 'self'", `connect-src 'self' ${server.url}`]),
  );
  expect(policy.filter((directive) => directive.includes('unsafe'))).toEqual([
    "style-src-attr 'unsafe-inline'",
  ]);
});
