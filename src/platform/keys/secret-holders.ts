/** Each running server says which secret it was given, so that no rotation leaves one unable to sign. */
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Settings } from '../../config/settings.ts';
import { SECOND } from '../clock.ts';
import { OperatorError } from '../failures.ts';
import { newId } from '../ids.ts';
import type { Services } from '../services.ts';
import { Signer } from '../signing/signer.ts';
import { keyId } from './ring-state.ts';

const RENEW_MS = 30 * SECOND;
const LAPSE_MS = 90 * SECOND;

/** A server with a generated secret reads the next one from its data directory. */
function holdingOf({ secret }: Settings): string {
  return secret === undefined ? 'generated' : keyId(new Signer(secret).fingerprint);
}

/** Returns the function that withdraws it. By the wall clock, which is what commands go by. */
export async function announceSecret({ db, settings, log }: Services): Promise<() => Promise<void>> {
  const row = { id: newId(), server: `${hostname()}:${settings.port}`, key_id: holdingOf(settings) };
  const noteFailure = (err: unknown): void => log.debug({ err }, 'Cannot say which secret this server has');
  const renew = (): Promise<void> =>
    db
      .transaction(async ({ kind, query }) => {
        // SQLite has one server at a time, so any other row is that of a killed one.
        await query
          .deleteFrom('secret_holders')
          .$if(kind !== 'sqlite', (rows) =>
            rows.where(({ or, eb }) => or([eb('id', '=', row.id), eb('expires_at', '<=', Date.now())])),
          )
          .execute();
        await query
          .insertInto('secret_holders')
          .values({ ...row, expires_at: Date.now() + LAPSE_MS })
          .execute();
      })
      .catch(noteFailure);

  await renew();
  const timer = setInterval(renew, RENEW_MS).unref();
  return async () => {
    clearInterval(timer);
    const withdrawn = db.query.deleteFrom('secret_holders').where('id', '=', row.id).execute();
    await Promise.race([withdrawn.catch(noteFailure), sleep(SECOND, undefined, { ref: false })]);
  };
}

export async function checkServersAreReady({ db, settings }: Services): Promise<void> {
  const behind = await db.query
    .selectFrom('secret_holders')
    .select('server')
    .where('key_id', '!=', holdingOf(settings))
    .where('expires_at', '>', Date.now())
    .orderBy('server')
    .execute();
  if (behind.length === 0) return;
  const servers = behind.map(({ server }) => server).join(', ');
  throw new OperatorError(
    `Nothing was changed, because these servers have another STOWAGE_SECRET than this command: ${servers}. Restart them with the new secret, and the old one as STOWAGE_PREVIOUS_SECRET. One that was killed is forgotten after ${LAPSE_MS / SECOND} seconds.`,
  );
}
