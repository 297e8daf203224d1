import { expect, test } from 'vitest';
import { expectError, send } from '../support/client.ts';
import { useStowage } from '../support/stowage.ts';

const stowage = useStowage({ env: (port) => ({ STOWAGE_CDN_URL: `http://127.0.0.1:${port}` }) });
const open = (path: string, origin = stowage.url) =>
  send(origin + path, { headers: { accept: 'text/html' } });

test.each(['/', '/sign-in', '/setup?token=x', '/w/any/files'])(
  '%s has a strict policy and is never cached',
  async (path) => {
    const [{ status, headers, bytes }, again] = [await open(path), await open(path)];
    const policy = headers.get('content-security-policy') as string;
    expect([status, headers.get('cache-control'), headers.get('referrer-policy')]).toEqual([
      200,
      'no-store',
      'strict-origin',
    ]);
    expect(policy.split('; ')).toEqual(
      expect.arrayContaining([
        "default-src 'none'",
        "script-src 'self'",
        "frame-ancestors 'none'",
        `connect-src 'self' http://127.0.0.1:${stowage.port}`,
      ]),
    );
    expect(policy).not.toMatch(/unsafe|\*/);
    expect(bytes.toString()).toContain(`nonce="${/'nonce-(.+?)'/.exec(policy)?.[1]}"`);
    expect(again.headers.get('content-security-policy')).not.toBe(policy);
  },
);

test('assets are cached for ever, and compressed for those who accept it', async () => {
  const script = /src="(\/assets\/.+?\.js)"/.exec((await open('/')).bytes.toString())?.[1] as string;
  const gzipped = await open(script);
  const plain = await send(stowage.url + script, { headers: { 'accept-encoding': 'gzip;q=0' } });
  expect([gzipped.headers.get('content-encoding'), plain.headers.get('content-encoding')]).toEqual([
    'gzip',
    null,
  ]);
  expect(gzipped.headers.get('cache-control')).toContain('immutable');
  expect(gzipped.bytes.equals(plain.bytes)).toBe(true);
});

test.each([
  '/api/v1/nothing',
  '/api',
  '/v1/nothing',
  '/assets/gone.js',
  '/assets/..%2F..%2F..%2Fserver%2Fprogram.js',
])('%s is a JSON 404', async (path) => {
  expectError(await open(path), 404, 'NOT_FOUND');
});

test('any other address is a 404, as a page for people and as JSON for programs', async () => {
  const page = await open('/nothing');
  expect([page.status, page.headers.get('content-type')]).toEqual([404, 'text/html; charset=utf-8']);
  expectError(await send(`${stowage.url}/nothing`), 404, 'NOT_FOUND');
});

test('the CDN origin serves no dashboard', async () => {
  for (const path of ['/', '/sign-in', '/api/v1/me'])
    expectError(await open(path, `http://127.0.0.1:${stowage.port}`), 404, 'NOT_FOUND');
});
