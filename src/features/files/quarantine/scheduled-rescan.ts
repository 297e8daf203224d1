/** A pass over all files is made in short stretches. Its place is stored, so it outlasts restarts and outages. */
import { DAY, MINUTE, SECOND } from '../../../platform/clock.ts';
import { readFact, writeFact } from '../../../platform/database/instance-facts.ts';
import type { Services } from '../../../platform/services.ts';
import { rescan } from './rescan.ts';

/** Of each minute, and one file at a time, which leaves the scanners to uploads. */
const STRETCH_MS = 30 * SECOND;

interface Pass {
  startedAt: number;
  /** The last file that it has dealt with. Null once it is complete. */
  after: string | null;
}

async function continuePass(services: Services, days: number, stopping: AbortSignal): Promise<void> {
  const { db, clock, log } = services;
  const stored = await readFact(db, 'rescan');
  const last: Pass | undefined = stored === undefined ? undefined : JSON.parse(stored);
  if (last?.after === null && Math.abs(clock.now() - last.startedAt) < days * DAY) return;
  const pass: Pass = last && last.after !== null ? last : { startedAt: clock.now(), after: '' };

  const endsAt = performance.now() + STRETCH_MS;
  try {
    for await (const { outcome, fileId, workspaceId } of rescan(services, {
      after: pass.after ?? '',
      atOnce: 1,
      label: 'Stowage',
    })) {
      // The reason can quote names, which the log never holds.
      if (outcome === 'quarantined') log.warn({ fileId, workspaceId }, 'A file was quarantined');
      if (outcome === 'unscanned') log.warn({ fileId, workspaceId }, 'A file could not be scanned again');
      pass.after = fileId;
      if (stopping.aborted || performance.now() > endsAt) return;
    }
    pass.after = null;
    log.info('The rescan of stored files is complete');
  } catch (err) {
    log.warn({ err }, 'The rescan is paused, and goes on in a minute');
  } finally {
    await writeFact(db, 'rescan', JSON.stringify(pass));
  }
}

/** Returns the function that ends a stretch after its present file. */
export function scheduleRescans(services: Services): () => Promise<void> {
  const { rescanDays } = services.settings;
  const stopping = new AbortController();
  if (rescanDays !== undefined)
    services.queue.schedule({
      name: 'rescan',
      everyMs: MINUTE,
      run: () => continuePass(services, rescanDays, stopping.signal),
    });
  return async () => stopping.abort();
}
