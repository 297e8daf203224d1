import fc from 'fast-check';
import Stripe from 'stripe';
import { expect, test } from 'vitest';
import { verifyWebhook, verifyWebhookRequest } from './webhooks.ts';

const secret = 'whsec_for_this_test';
const timestamp = 1_900_000_000;
const at = (offset = 0) => ({ now: new Date((timestamp + offset) * 1000) });
const event = { id: 'e1', type: 'file.deleted', data: { name: '报告 é.pdf' } };
const body = JSON.stringify(event);
// An independent signer of the same format.
const sign = (payload = body, key = secret) =>
  Stripe.webhooks.generateTestHeaderString({ payload, secret: key, timestamp });
const rejected = { code: 'INVALID_SIGNATURE', status: 400 };

test('gives the event from text, bytes or a request', async () => {
  const bytes = new TextEncoder().encode(body);
  for (const raw of [body, bytes, bytes.buffer, Buffer.from(body)]) {
    expect(await verifyWebhook(raw, sign(), secret, at())).toEqual(event);
  }
  const request = new Request('http://localhost/', {
    method: 'POST',
    body,
    headers: { 'Service-Signature': sign() },
  });
  expect(await verifyWebhookRequest(request, secret, at())).toEqual(event);
});

test('allows 300 seconds either way and no more', async () => {
  for (const offset of [-300, 300])
    expect(await verifyWebhook(body, sign(), secret, at(offset))).toEqual(event);
  for (const offset of [-301, 301])
    await expect(verifyWebhook(body, sign(), secret, at(offset))).rejects.toMatchObject(rejected);
});

test('accepts either signature while a secret is rotated', async () => {
  const both = `${sign()},${sign(body, 'whsec_old').split(',')[1]}`;
  for (const key of [secret, 'whsec_old']) expect(await verifyWebhook(body, both, key, at())).toEqual(event);
  await expect(verifyWebhook(body, both, 'whsec_other', at())).rejects.toMatchObject(rejected);
});

test.each([
  undefined,
  null,
  '',
  'nonsense',
  `t=${timestamp}`,
  `t=${timestamp},v1=`,
  sign().split(',')[1],
  `t=1,${sign()}`,
  sign().replace('v1', 'v0'),
])('rejects the header %s', async (header) => {
  await expect(verifyWebhook(body, header, secret, at())).rejects.toMatchObject(rejected);
});

test('rejects any one changed character of the header or body', async () => {
  const header = sign();
  const change = fc.tuple(
    fc.nat(header.length + body.length - 1),
    fc.constantFrom(...'0123456789abcdef ,="'),
  );
  const property = fc.asyncProperty(change, async ([index, character]) => {
    const whole = header + body;
    fc.pre(whole[index] !== character);
    const changed = whole.slice(0, index) + character + whole.slice(index + 1);
    await expect(
      verifyWebhook(changed.slice(header.length), changed.slice(0, header.length), secret, at()),
    ).rejects.toMatchObject(rejected);
  });
  await fc.assert(property, { seed: 4, numRuns: 300 });
});

test('names the two usual mistakes of a receiver', async () => {
  await expect(verifyWebhook(event, sign(), secret, at())).rejects.toThrow(/raw body/);
  await expect(verifyWebhook(body, sign(), undefined, at())).rejects.toThrow(/secret is missing/);
});
