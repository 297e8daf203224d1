/** Each step leaves an installation that starts and opens all its data, so either command may be killed. */
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lockFile } from '../database/sqlite/file-lock.ts';
import { OperatorError } from '../failures.ts';
import type { Services } from '../services.ts';
import { Signer } from '../signing/signer.ts';
import { heldSecrets } from './open-key-ring.ts';
import { type RingState, readRingState, writeRingState } from './ring-state.ts';
import { RING_LEASE_MS } from './ring-watch.ts';
import { type Resealing, resealAll, type SealedColumn } from './sealed-columns.ts';
import { newSecret, saveSecret } from './secret-files.ts';
import { checkServersAreReady } from './secret-holders.ts';

const BUSY = 'Another `stowage secret` command is at work. See `stowage secret status`.';

/** One at a time in a data directory, and only on the state that the command started with. */
async function alone<Result>(
  { db, settings, signer }: Services,
  work: () => Promise<Result>,
): Promise<Result> {
  const release = lockFile(join(settings.dataDir, 'rotation.lock'), BUSY);
  try {
    checkUnchanged(signer.state, await readRingState(db));
    return await work();
  } finally {
    release();
  }
}

function checkUnchanged(expected: RingState, found: RingState | undefined): void {
  if (found?.current !== expected.current || found.previous !== expected.previous)
    throw new OperatorError(BUSY);
}

/** Resolves once every server goes by the new state. */
async function changeState({ db, signer }: Services, state: RingState): Promise<void> {
  await db.transaction(async (tx) => {
    await tx.lock('secret');
    checkUnchanged(signer.state, await readRingState(tx));
    await writeRingState(tx, state);
  });
  signer.update(state);
  await sleep(RING_LEASE_MS);
}

async function generateNext({ settings, signer }: Services): Promise<Signer> {
  const { newest } = heldSecrets(settings);
  if (newest === undefined || new Signer(newest).fingerprint !== signer.state.current)
    throw new OperatorError(`${join(settings.dataDir, 'secret')} must hold the current secret. Put it back.`);
  const secret = newSecret();
  await saveSecret(settings.dataDir, 'secret.previous', newest);
  await saveSecret(settings.dataDir, 'secret', secret);
  return new Signer(secret);
}

async function adoptNext(services: Services): Promise<void> {
  const { settings, signer } = services;
  const { current, previous, retired } = signer.state;
  const given = settings.secret === undefined ? undefined : new Signer(settings.secret).fingerprint;
  // Adopted already, by a run that may have been cut short before it had sealed everything.
  if (given === current && previous !== undefined) return;
  if (previous !== undefined)
    throw new OperatorError(
      'The secret before this one is still accepted. Run `stowage secret retire` first.',
    );
  if (given === current)
    throw new OperatorError(
      'STOWAGE_SECRET is the current secret. Restart every server with a new one (try: openssl rand -hex 32) and this one as STOWAGE_PREVIOUS_SECRET, then run this command with the same settings.',
    );
  if (given !== undefined && retired.includes(given))
    throw new OperatorError('STOWAGE_SECRET was retired, and cannot be used again. Choose a new one.');
  await checkServersAreReady(services);
  const next = signer.next ?? (await generateNext(services));
  await changeState(services, { current: next.fingerprint, previous: current, retired });
}

export function rotateSecret(services: Services, columns: SealedColumn[]): Promise<Resealing> {
  return alone(services, async () => {
    await adoptNext(services);
    return resealAll(services.db, services.signer, columns);
  });
}

/** Does no harm if there is nothing to retire. */
export function retireSecret(services: Services, columns: SealedColumn[]): Promise<Resealing> {
  const { db, settings, signer } = services;
  return alone(services, async () => {
    const { current, previous, retired } = signer.state;
    if (previous === undefined && signer.next)
      throw new OperatorError('The new secret is not in use yet. Run `stowage secret rotate` first.');
    const before = await resealAll(db, signer, columns);
    if (previous !== undefined) {
      if (before.unreadable.length > 0 && !signer.holds(previous))
        throw new OperatorError(
          `Some values are still sealed with the previous secret (${before.unreadable[0]}). Set STOWAGE_PREVIOUS_SECRET, and run this again.`,
        );
      await changeState(services, { current, previous: undefined, retired: [...retired, previous] });
    }
    // For what a slow server has sealed with the old secret since.
    const after = await resealAll(db, signer, columns);
    const { newest } = heldSecrets(settings);
    if (settings.secret === undefined && newest !== undefined && new Signer(newest).fingerprint === current)
      await saveSecret(settings.dataDir, 'secret.previous', undefined);
    return { ...after, resealed: before.resealed + after.resealed };
  });
}
