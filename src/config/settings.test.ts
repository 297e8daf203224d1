import { expect, test } from 'vitest';
import { readSettings } from './settings.ts';

const CLEAN = {
  STOWAGE_HOST: 'localhost',
  STOWAGE_PORT: '8080',
  STOWAGE_PUBLIC_URL: 'https://files.example.com',
  STOWAGE_CDN_URL: 'https://cdn.example.com',
  STOWAGE_TRUST_PROXY: '10.0.0.0/8,::1',
  STOWAGE_MIN_FREE_BYTES: '2gib',
  STOWAGE_UPLOAD_TTL_SECONDS: '1',
  STOWAGE_CLAMD: 'tcp://127.0.0.1:3311',
  STOWAGE_WEBHOOK_ALLOW_CIDRS: '192.168.0.0/16,10.1.2.3',
  STOWAGE_LOG_LEVEL: 'warn',
};

test('the defaults are those of local mode', () => {
  expect(readSettings({ STOWAGE_PORT: '' })).toMatchObject({
    host: '127.0.0.1',
    port: 4000,
    publicUrl: 'http://localhost:4000',
    cdnUrl: 'http://localhost:4000',
    localMode: true,
    minFreeBytes: 512 * 1024 ** 2,
    uploadTtlSeconds: 300,
    clamd: undefined,
    warnings: [],
  });
});

test.each<[string, (text: string) => string]>([
  ['stray spaces', (text) => `  ${text.replaceAll(',', ' , ')}\t`],
  ['a CR', (text) => `${text}\r`],
  ['a byte-order mark', (text) => `\uFEFF${text}`],
  ['quotes', (text) => `"${text}"`],
  ['capitals', (text) => text.toUpperCase()],
  ['a list on several lines', (text) => text.replaceAll(',', '\r\n\r\n')],
  ['a trailing slash', (text) => text.replace(/\.com$/, '.com/')],
])('values with %s read as the clean ones', (_, change) => {
  const typed = Object.fromEntries(Object.entries(CLEAN).map(([name, text]) => [name, change(text)]));
  expect(readSettings(typed)).toEqual(readSettings(CLEAN));
});

test.each([
  ['STOWAGE_HOST', 'localhost:4000'],
  ['STOWAGE_PORT', '65536'],
  ['STOWAGE_PUBLIC_URL', 'files.example.com'],
  ['STOWAGE_CDN_URL', 'https://example.com/cdn'],
  ['STOWAGE_TRUST_PROXY', 'true'],
  ['STOWAGE_TRUST_PROXY', '10.0.0.0/33'],
  ['STOWAGE_MIN_FREE_BYTES', '1,5 GB'],
  ['STOWAGE_UPLOAD_TTL_SECONDS', '0'],
  ['STOWAGE_S3_BUCKET', 's3://files'],
  ['STOWAGE_CLAMD', '/run/clamd.sock'],
  ['STOWAGE_SMTP_URL', 'mail.example.com:25'],
  ['STOWAGE_MAIL_FROM', 'Stowage'],
  ['STOWAGE_OIDC_ISSUER', 'http://id.example.com'],
  ['STOWAGE_OIDC_ISSUER', 'https://id.example.com/.well-known/openid-configuration'],
  ['STOWAGE_OIDC_ONLY', 'maybe'],
  ['STOWAGE_WEBHOOK_ALLOW_CIDRS', 'example.com'],
])('%s=%s is refused by name', (name, value) => {
  expect(() => readSettings({ [name]: value })).toThrow(new RegExp(`^${name} must be`));
});

test('settings that need another say which', () => {
  expect(() => readSettings({ STOWAGE_DATABASE_URL: 'postgres://localhost/stowage' })).toThrow(
    /^STOWAGE_SECRET is required/,
  );
  expect(() => readSettings({ STOWAGE_S3_ENDPOINT: 'http://localhost:9000' })).toThrow(
    /^STOWAGE_S3_BUCKET is required/,
  );
});

test("an application's own variables get no warning", () => {
  const names = ['STOWAGE_URL', 'STOWAGE_API_KEY', 'STOWAGE_PROJECT_ID', 'STOWAGE_WEBHOOK_SECRET'];
  expect(readSettings(Object.fromEntries(names.map((name) => [name, 'x']))).warnings).toEqual([]);
});

test('listening elsewhere with no public URL, and a misspelt name, are warned of', () => {
  expect(readSettings({ STOWAGE_HOST: '0.0.0.0', STOWAGE_PROT: '1' })).toMatchObject({
    localMode: false,
    warnings: [expect.stringContaining('STOWAGE_PROT'), expect.stringContaining('STOWAGE_PUBLIC_URL')],
  });
});

test('single sign-on is not started with half of its settings', () => {
  expect(() => readSettings({ STOWAGE_OIDC_ONLY: 'true' })).toThrow(/^STOWAGE_OIDC_ISSUER is required/);
  const half = { STOWAGE_OIDC_ISSUER: 'https://id.example.com', STOWAGE_OIDC_CLIENT_ID: 'stowage' };
  expect(() => readSettings(half)).toThrow(/^STOWAGE_OIDC_CLIENT_SECRET is required/);
});

test.each([
  [{ SECRET_KEY: 'sk_test_abc' }, /STOWAGE_STRIPE_WEBHOOK_SECRET is required/],
  [{ WEBHOOK_SECRET: 'whsec_abc' }, /STOWAGE_STRIPE_SECRET_KEY is required/],
  [{ API_URL: 'http://127.0.0.1:1' }, /STOWAGE_STRIPE_SECRET_KEY is required/],
  [{ SECRET_KEY: 'pk_test_abc', WEBHOOK_SECRET: 'whsec_abc' }, /^(?!.*abc).*starts with sk_ or rk_/],
  [{ SECRET_KEY: 'sk_test_abc', WEBHOOK_SECRET: 'we_abc' }, /^(?!.*abc).*starts with whsec_/],
  [{ API_URL: 'http://stripe.example' }, /https, or http on loopback/],
])('the Stripe settings %j are refused', (given, message) => {
  const variables = Object.entries(given).map(([name, value]) => [`STOWAGE_STRIPE_${name}`, value]);
  expect(() => readSettings(Object.fromEntries(variables))).toThrow(message);
});
