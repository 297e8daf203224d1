import { execFile } from 'node:child_process';
import { dirname } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import type { StripeSettings } from '../../config/stripe-settings.ts';
import { exactBytes } from '../../contract/byte-sizes.ts';
import { BASE_LIMITS } from '../../contract/plans.ts';
import { StripeApi } from '../../features/billing/index.ts';
import { listPlans, listWorkspaces } from '../../features/workspaces/index.ts';
import { newBlobKey, putBlob } from '../../platform/blobs/blob-store.ts';
import { DataKeys } from '../../platform/blobs/encrypted/data-keys.ts';
import { DAY, SECOND } from '../../platform/clock.ts';
import type { Database } from '../../platform/database/database.ts';
import { appliedMigrations, missingMigrations } from '../../platform/database/migrate.ts';
import type { PostgresDatabase } from '../../platform/database/postgres/index.ts';
import type { SqliteDatabase } from '../../platform/database/sqlite/index.ts';
import { errorMessage } from '../../platform/failures.ts';
import { openKeyRing } from '../../platform/keys/open-key-ring.ts';
import { createMailer } from '../../platform/mailer/index.ts';
import { inspectClamd } from '../../platform/scanner/clamd/index.ts';
import { type Basics, openBlobStore, openDatabase, openScanners, openSpool } from '../adapters.ts';
import { Closers } from '../closers.ts';
import { hasData, prepareDataDirectory } from '../data-directory.ts';

const STALE_SIGNATURES_DAYS = 3;
const MAX_WORKSPACES = 100_000;

export interface Finding {
  check: string;
  status: 'ok' | 'warning' | 'failed';
  message: string;
}

type Verdict = [Finding['status'], string];

function checkDisk({ settings }: Basics): Verdict {
  prepareDataDirectory(settings.dataDir);
  const spool = openSpool(settings);
  spool.checkRoom();
  return ['ok', `${(spool.freeBytes / 1024 ** 3).toFixed(1)} GiB free in ${dirname(spool.directory)}.`];
}

async function checkDatabase({ settings }: Basics, db: PostgresDatabase | SqliteDatabase): Promise<Verdict> {
  const applied = await appliedMigrations(db);
  const missing = missingMigrations(applied).length;
  if (applied.length > 0) await openKeyRing(db, settings);
  const state =
    applied.length === 0
      ? 'and is empty. The first start sets it up.'
      : `and the secret matches.${missing > 0 ? ` The next start applies ${missing} migrations.` : ''}`;
  if (!('url' in db)) return ['ok', `SQLite answers, ${state}`];

  const { missingGrants } = await import('../../platform/database/postgres/index.ts');
  const grants = missing > 0 ? await missingGrants(db) : [];
  if (grants.length > 0)
    return [
      'failed',
      `PostgreSQL answers, but this role may not create tables. As an administrator, run: ${grants.join('; ')};`,
    ];
  const answers = `PostgreSQL answers${db.isBehindPooler ? ' through a pooler' : ''}, ${state}`;
  return db.warning === undefined ? ['ok', answers] : ['warning', `${answers} ${db.warning}`];
}

async function checkStorage({ settings, clock }: Basics, closers: Closers): Promise<Verdict> {
  const blobs = await openBlobStore(settings, openSpool(settings));
  closers.add(() => blobs.close?.());
  const [key, probe] = [newBlobKey(clock.now()), Buffer.from('stowage doctor')];
  await putBlob(blobs, key, Readable.from([probe]));
  const read = await blobs
    .get(key)
    .then(buffer)
    .finally(() => blobs.delete(key));
  const where = settings.s3 ? `the bucket ${settings.s3.bucket}` : 'local disk';
  if (!read.equals(probe)) return ['failed', `A blob came back changed from ${where}.`];
  const [works, warning] = [`Wrote, read and deleted a blob in ${where}.`, await blobs.warning?.()];
  return warning === undefined ? ['ok', works] : ['warning', `${works} ${warning}`];
}

async function checkEncryption({ settings }: Basics, db: Database | undefined): Promise<Verdict> {
  const keys = db && (await DataKeys.open(db, settings.encryptionKeys));
  if (keys === undefined)
    return ['ok', settings.encryptionKeys ? 'The next start of a server turns it on.' : 'Off.'];
  if (await keys.hasPlainBlobs())
    return ['warning', 'On, but blobs from before are not encrypted. Run `stowage encrypt`.'];
  if (keys.needsPrevious) return ['warning', 'On, but still under the previous key. Run `stowage encrypt`.'];
  return ['ok', 'On, for every blob.'];
}

async function checkBuiltinScanner({ settings }: Basics): Promise<Verdict> {
  for (const scanner of await openScanners({ ...settings, clamd: undefined })) await scanner.close();
  return [
    'ok',
    settings.blocklistPath
      ? `Runs, with the blocklist ${settings.blocklistPath}.`
      : 'Runs, with no blocklist.',
  ];
}

async function largestAllowedFile(db: Database | undefined): Promise<number> {
  const isUpToDate = db && missingMigrations(await appliedMigrations(db)).length === 0;
  const workspaces = isUpToDate ? await listWorkspaces(db, MAX_WORKSPACES) : [];
  return workspaces.reduce(
    (largest, { limits }) => Math.max(largest, limits.maxFileSize),
    BASE_LIMITS.maxFileSize,
  );
}

async function checkClamd({ settings, clock }: Basics, db: Database | undefined): Promise<Verdict> {
  if (settings.clamd === undefined)
    return ['warning', 'STOWAGE_CLAMD is not set. The built-in scanner is not an antivirus.'];
  const largest = await largestAllowedFile(db);
  const { version, signaturesDate, problem } = await inspectClamd(settings.clamd, largest);
  const days = signaturesDate && Math.max(0, Math.floor((clock.now() - signaturesDate.getTime()) / DAY));
  const isFresh = days !== undefined && days <= STALE_SIGNATURES_DAYS;
  const age =
    days === undefined
      ? 'It has no dated, official signatures.'
      : `Its signatures are ${days} ${days === 1 ? 'day' : 'days'} old.`;
  const signatures = isFresh ? age : `${age} Run freshclam.`;
  if (problem !== undefined) return ['failed', `${problem} ${signatures}`];
  return [
    isFresh ? 'ok' : 'warning',
    `${version} scans the largest allowed file, ${exactBytes(largest)}. ${signatures}`,
  ];
}

async function checkMail({ settings, log }: Basics): Promise<Verdict> {
  const { check } = createMailer(settings, log);
  if (check === undefined) {
    return [
      'warning',
      `STOWAGE_SMTP_URL is not set, so mail ${settings.localMode ? 'goes to outbox/ in the data directory' : 'cannot be sent'}.`,
    ];
  }
  await check();
  return ['ok', `The SMTP server answers. Mail is sent from ${settings.mailFrom}.`];
}

async function checkFfmpeg(program: string): Promise<Verdict> {
  const { stdout } = await promisify(execFile)(program, ['-version'], { timeout: 30 * SECOND }).catch(
    (error: unknown) => {
      throw new Error(`The program that STOWAGE_FFMPEG names does not run: ${errorMessage(error)}`);
    },
  );
  return ['ok', `${stdout.split(' ', 3).join(' ')} makes the posters of videos.`];
}

async function checkStripe(settings: StripeSettings, db: Database | undefined): Promise<Verdict> {
  const stripe = new StripeApi(settings);
  await stripe.ping();
  const isReady = db !== undefined && missingMigrations(await appliedMigrations(db)).length === 0;
  const problems: string[] = [];
  for (const { name, stripePriceId } of isReady ? await listPlans(db) : []) {
    const price = stripePriceId && (await stripe.price(stripePriceId));
    if (typeof price === 'string') problems.push(`The plan "${name}" cannot be bought: ${price}.`);
  }
  const accepted = `Stripe accepts the ${settings.isLive ? 'live' : 'test'} key.`;
  return [problems.length > 0 ? 'warning' : 'ok', [accepted, ...problems].join(' ')];
}

/** Tries each configured service, whatever became of the ones before it. It migrates nothing. */
export function doctor(basics: Basics, onFinding: (finding: Finding) => void): Promise<void> {
  const { settings } = basics;
  return Closers.during(async (closers) => {
    const run = async (check: string, examine: () => Verdict | Promise<Verdict>): Promise<void> => {
      const [status, message] = await (async () => examine())().catch(
        (error: unknown): Verdict => ['failed', errorMessage(error)],
      );
      onFinding({ check, status, message });
    };
    let db: PostgresDatabase | SqliteDatabase | undefined;

    await run('settings', () =>
      settings.warnings.length > 0
        ? ['warning', settings.warnings.join(' ')]
        : ['ok', `Links point at ${settings.publicUrl}.`],
    );
    await run('disk', () => checkDisk(basics));
    await run('database', async () => {
      if (!hasData(settings)) return ['ok', 'SQLite, not yet created. The first start sets it up.'];
      db = await openDatabase(basics);
      closers.add(() => db?.close());
      return checkDatabase(basics, db);
    });
    await run('storage', () => checkStorage(basics, closers));
    await run('encrypt', () => checkEncryption(basics, db));
    await run('scanner', () => checkBuiltinScanner(basics));
    await run('clamav', () => checkClamd(basics, db));
    await run('mail', () => checkMail(basics));
    const { ffmpeg, stripe } = settings;
    if (ffmpeg !== undefined) await run('ffmpeg', () => checkFfmpeg(ffmpeg));
    if (stripe !== undefined) await run('stripe', () => checkStripe(stripe, db));
  });
}
