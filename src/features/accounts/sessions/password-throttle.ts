/**
 * Limits on wrong passwords. A browser that has signed in to an account carries a signed cookie and has an
 * allowance of its own, so strangers who use up the account's cannot lock its owner out. Allowances and cookies
 * are tied to the password's hash, so a new password starts them afresh.
 */
import type { FastifyRequest } from 'fastify';
import pLimit from 'p-limit';
import { ApiError } from '../../../contract/errors.ts';
import { DAY, MINUTE, SECOND } from '../../../platform/clock.ts';
import { newId, sha256Hex } from '../../../platform/ids.ts';
import { networkOf } from '../../../platform/rate-limits/network-of.ts';
import type { RateLimit } from '../../../platform/rate-limits/rate-limit.ts';
import { returnRate, takeRate } from '../../../platform/rate-limits/shared-window.ts';
import type { Services } from '../../../platform/services.ts';

const windowMs = 10 * MINUTE;
const PER_NETWORK = { policy: 'sign-in-address', limit: 50, windowMs };
const PER_ACCOUNT = { policy: 'sign-in-account', limit: 30, windowMs };
const PER_GUESSER = { policy: 'sign-in', limit: 10, windowMs };

/** A password check takes 32 MiB and one of the few threads that also write uploads, so they run one at a time. */
const checks = pLimit(1);
const MAX_CHECKS = 100;
/** Well short of the time after which a silent connection is cut. */
const MAX_WAIT_MS = 20 * SECOND;

const BROWSER_COOKIE = 'stowage.browser';
const BROWSER_COOKIE_VALUE = /(?:^|;\s*)stowage\.browser=([\w-]+)\.([\w-]+)/;

/** Names an account with its present password. An address without an account gets a name all the same. */
export function accountKey(email: string, passwordHash: string | undefined): string {
  return sha256Hex(`${email} ${passwordHash ?? ''}`);
}

export function knownBrowserCookie({ signer, settings }: Services, account: string): string {
  const id = newId();
  const secure = settings.publicUrl.startsWith('https:') ? '; Secure' : '';
  const value = `${id}.${signer.sign('known-browser', `${account} ${id}`)}`;
  return `${BROWSER_COOKIE}=${value}; Max-Age=${(365 * DAY) / 1000}; Path=/api/v1/auth; HttpOnly; SameSite=Strict${secure}`;
}

function allowancesOf({ signer }: Services, request: FastifyRequest, account: string): [RateLimit, string][] {
  const [, id, signature] = BROWSER_COOKIE_VALUE.exec(request.headers.cookie ?? '') ?? [];
  if (id && signature && signer.verify('known-browser', `${account} ${id}`, signature))
    return [[PER_GUESSER, id]];
  const network = networkOf(request.ip);
  return [
    [PER_NETWORK, network],
    [PER_GUESSER, `${account} ${network}`],
    [PER_ACCOUNT, account],
  ];
}

function tooBusy(): ApiError {
  return new ApiError('UNAVAILABLE', 'Too many people are signing in. Try again shortly.', {
    retryAfterSeconds: 5,
  });
}

export async function inTurn<Result>(check: () => Promise<Result>): Promise<Result> {
  if (checks.activeCount + checks.pendingCount >= MAX_CHECKS) throw tooBusy();
  const deadline = performance.now() + MAX_WAIT_MS;
  return checks(() => (performance.now() > deadline ? Promise.reject(tooBusy()) : check()));
}

/** Runs `check` unless an allowance is used up. A falsy result is a wrong password, and only that counts. */
export function throttled<Result>(
  services: Services,
  request: FastifyRequest,
  account: string,
  check: () => Promise<Result>,
): Promise<Result> {
  const { db, clock } = services;
  const allowances = allowancesOf(services, request, account);
  return inTurn(async () => {
    await db.transaction(async (tx) => {
      for (const [rate, subject] of allowances) {
        await takeRate(tx, rate, { subject, now: clock.now(), cause: 'Too many wrong passwords.' });
      }
    });
    const result = await check();
    if (result) {
      await db.transaction(async (tx) => {
        for (const [rate, subject] of allowances) await returnRate(tx, rate, subject);
      });
    }
    return result;
  });
}
