import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { errorOf } from './reply.ts';
import { withRetries } from './retry.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

const refusal = (status, error?, retryAfter?) =>
  errorOf({
    status,
    text: error ? JSON.stringify({ error, message: 'No.' }) : '<html>',
    header: () => retryAfter ?? null,
  });
const dropped = Object.assign(new Error('dropped'), { code: 'NETWORK_ERROR' });

/** Fails with each error in turn and then succeeds. */
async function run(errors, options = {}) {
  const started = Date.now();
  let tries = 0;
  const outcome = withRetries(async () => {
    if (tries++ < errors.length) throw errors[tries - 1];
  }, options).then(
    () => 'done',
    (error) => error.code,
  );
  await vi.runAllTimersAsync();
  return { outcome: await outcome, tries, waitedMs: Date.now() - started };
}

test.each([dropped, refusal(502), refusal(503, 'UNAVAILABLE', '1'), refusal(409, 'INVALID_STATE', '1')])(
  'retries $code',
  async (error) => {
    expect(await run([error])).toMatchObject({ outcome: 'done', tries: 2 });
  },
);

test.each([
  refusal(400, 'VALIDATION_ERROR'),
  refusal(402, 'QUOTA_EXCEEDED'),
  refusal(409, 'INVALID_STATE'),
  refusal(413),
  refusal(429, 'UPLOAD_ABUSE_DETECTED', '5'),
  refusal(429, 'RATE_LIMITED', '3600'),
])('gives up at once on $code', async (error) => {
  expect(await run([error])).toEqual({ outcome: error.code, tries: 1, waitedMs: 0 });
});

test('waits as long as Retry-After says, in seconds or as a date', async () => {
  expect((await run([refusal(429, 'RATE_LIMITED', '60')])).waitedMs).toBeGreaterThanOrEqual(60_000);
  const date = new Date(Date.now() + 31_000).toUTCString();
  expect((await run([refusal(503, undefined, date)])).waitedMs).toBeGreaterThanOrEqual(30_000);
});

test('stops after maxRetries, and when told to wait again and again', async () => {
  expect(await run(Array(9).fill(dropped), { maxRetries: 2 })).toMatchObject({
    outcome: 'NETWORK_ERROR',
    tries: 3,
  });
  expect(await run(Array(9).fill(refusal(429, 'RATE_LIMITED', '30')))).toMatchObject({
    outcome: 'RATE_LIMITED',
    tries: 3,
  });
});

test('time offline uses no retries', async () => {
  vi.stubGlobal('navigator', { onLine: false });
  expect(await run(Array(50).fill(dropped), { maxRetries: 1 })).toMatchObject({ outcome: 'done' });
});

test('an abort ends a wait', async () => {
  const control = new AbortController();
  setTimeout(() => control.abort({ code: 'STOPPED' }), 1000);
  expect(await run([refusal(429, 'RATE_LIMITED', '60')], { signal: control.signal })).toEqual({
    outcome: 'STOPPED',
    tries: 1,
    waitedMs: 1000,
  });
});
