import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { ApiError } from '../contract/errors.ts';
import type { Routes } from '../platform/http/routes.ts';
import type { Services } from '../platform/services.ts';
import { sharedCalls } from '../platform/shared-calls.ts';

const CHECK_TIMEOUT_MS = 3000;

type Checks = Record<string, 'ok' | 'down'>;

async function runChecks({ db, blobs, scanners, signer, log }: Services): Promise<Checks> {
  const checks: [string, () => Promise<unknown>][] = [
    ['database', () => sql`select 1`.execute(db.query)],
    ['storage', () => blobs.check()],
    ...scanners.map((scanner): [string, () => Promise<unknown>] => [scanner.name, () => scanner.check()]),
  ];
  if (!signer.holds(signer.state.current)) checks.push(['secret', async () => signer.current]);
  const timeout = sleep(CHECK_TIMEOUT_MS, 'down' as const, { ref: false });
  const results = checks.map(async ([name, check]) => {
    const verdict = check().then(
      () => 'ok' as const,
      (err: unknown) => {
        log.warn({ err, check: name }, 'Not ready');
        return 'down' as const;
      },
    );
    return [name, await Promise.race([verdict, timeout])] as const;
  });
  return Object.fromEntries(await Promise.all(results));
}

/** `/healthz` says that the process runs; `/readyz`, that the services which its roles use answer. */
export function healthRoutes(app: Routes, services: Services): void {
  // Anyone may ask, so callers share a round of checks instead of each starting one.
  const sharedChecks = sharedCalls(runChecks);

  app.get('/healthz', async () => ({ status: 'ok' }));

  app.get('/readyz', async () => {
    const checks = await sharedChecks(services);
    const down = Object.keys(checks).filter((name) => checks[name] === 'down');
    if (down.length === 0) return { status: 'ready', checks };
    throw new ApiError(
      'UNAVAILABLE',
      `Not ready: ${down.join(', ')} cannot be used. The log has the cause.`,
      {
        retryAfterSeconds: 5,
        extra: { checks },
      },
    );
  });
}
