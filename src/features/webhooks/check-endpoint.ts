import { setTimeout as sleep } from 'node:timers/promises';
import { invalid } from '../../contract/errors.ts';
import { SECOND } from '../../platform/clock.ts';
import type { Executor } from '../../platform/database/database.ts';
import type { Scope } from '../../platform/http/routes.ts';
import { allowedAddresses, RefusedAddressError } from '../../platform/outbound/address-guard.ts';
import { webhookPolicy } from '../../platform/outbound/address-rules.ts';
import type { Services } from '../../platform/services.ts';
import { getProject } from '../projects/index.ts';

const RESOLVE_WAIT_MS = 2 * SECOND;

/** An early warning only: every connection is judged again. A name that does not resolve yet is accepted. */
export async function checkAddress({ settings }: Services, url: string): Promise<void> {
  try {
    await Promise.race([
      allowedAddresses(new URL(url).hostname, webhookPolicy(settings)),
      sleep(RESOLVE_WAIT_MS, 0, { ref: false }),
    ]);
  } catch (error) {
    if (error instanceof RefusedAddressError) throw invalid('url', error.message);
  }
}

export async function checkProjects(db: Executor, scope: Scope, projectIds: string[]): Promise<void> {
  for (const projectId of projectIds) await getProject(db, scope, projectId);
}
