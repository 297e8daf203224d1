/**
 * Downloads, and what keys read, are too frequent for a write each. A process counts them in memory and saves them
 * in batches. Like uses within one hour share a row, whose id is made from what they have in common, so that every
 * batch and every process adds to the same one.
 */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { sql } from 'kysely';
import { v7 } from 'uuid';
import type { FileAction } from '../../contract/dashboard/file-actions.ts';
import { HOUR } from '../../platform/clock.ts';
import { BATCH_SIZE } from '../../platform/database/batches.ts';
import type { Database } from '../../platform/database/database.ts';
import { prepared } from '../../platform/database/prepared.ts';
import type { FileEventRow } from '../../platform/database/tables/workspaces.ts';
import { Gathering } from '../../platform/gathering.ts';
import type { Actor } from '../../platform/http/routes.ts';
import type { ZipEntry } from '../../platform/http/send-zip.ts';
import { sha256Hex } from '../../platform/ids.ts';
import type { Services } from '../../platform/services.ts';
import { Tally } from '../../platform/tally.ts';
import { actorIdOf } from './record-audit.ts';

/** So many rows are saved without waiting for the period to end. */
const SAVE_AT_ROWS = 10_000;
/** Reached only while the database takes no writes, or takes them more slowly than they come. */
const MAX_ROWS = 50_000;

/** Somebody who holds a link, and is known only by their network address, if at all. */
export type Stranger = Pick<Actor, 'workspaceId' | 'address'>;

type Use = Omit<FileEventRow, 'id'>;
/** A key's links to any files. It names a file only while there is just one. */
type Links = Omit<Use, 'file_id'> & { file_id: string | null };

/** Ordered by the hour, like other ids, so that inserts stay near the end of the index. */
function idOf(key: string, { first_at: time }: Links): string {
  return v7({ msecs: time - (time % HOUR), random: Buffer.from(sha256Hex(key), 'hex').subarray(0, 16) });
}

/** In one order everywhere, so that two processes cannot deadlock on each other's rows. */
function withIds<Row extends Links>(batch: [string, Row][]): (Row & { id: string })[] {
  return batch
    .map(([key, row]) => ({ id: idOf(key, row), ...row }))
    .sort((one, other) => (one.id < other.id ? -1 : 1));
}

const addEvent = prepared((db, row: FileEventRow) =>
  db.query
    .insertInto('file_events')
    .values(row)
    .onConflict((conflict) =>
      conflict.column('id').doUpdateSet({
        times: sql`file_events.times + excluded.times`,
        last_at: sql`case when excluded.last_at > file_events.last_at then excluded.last_at else file_events.last_at end`,
      }),
    ),
);

async function saveEvents(db: Database, batch: [string, Use][]): Promise<void> {
  await db.transaction(async (tx) => {
    for (const row of withIds(batch)) await addEvent(tx, row);
  });
  await nextTurn();
}

async function saveLinks(db: Database, batch: [string, Links][]): Promise<void> {
  const entries = withIds(batch).map(({ file_id, first_at, last_at: _, actor_label, ...same }) => ({
    ...same,
    actor_label: actor_label ?? '',
    target_id: file_id,
    summary: 'Took a download link',
    created_at: first_at,
  }));
  await db.transaction((tx) =>
    tx.query
      .insertInto('audit_entries')
      .values(entries)
      .onConflict((conflict) =>
        conflict.column('id').doUpdateSet({
          times: sql`audit_entries.times + excluded.times`,
          target_id: sql`case when audit_entries.target_id = excluded.target_id then excluded.target_id end`,
        }),
      )
      .execute(),
  );
}

const gathered = new Gathering(
  'the uses of files',
  () => ({
    uses: new Tally<Use>(MAX_ROWS),
    links: new Tally<Links>(MAX_ROWS, (kept, added) => {
      if (kept.file_id !== added.file_id) kept.file_id = null;
    }),
  }),
  async ({ db, log }, { uses, links }) => {
    const dropped = uses.takeDropped() + links.takeDropped();
    if (dropped > 0) log.warn({ dropped }, "Some uses of files were left out of the files' history");
    await links.drain(BATCH_SIZE, (batch) => saveLinks(db, batch));
    await uses.drain(BATCH_SIZE, (batch) => saveEvents(db, batch));
  },
);

function useOf({ clock }: Services, who: Actor | Stranger, fileId: string, action: FileAction): Use {
  const now = clock.now();
  return {
    workspace_id: who.workspaceId,
    file_id: fileId,
    action,
    actor_id: 'label' in who ? actorIdOf(who) : null,
    actor_label: 'label' in who ? who.label : null,
    address: who.address,
    times: 1,
    first_at: now,
    last_at: now,
  };
}

function keyOf({ first_at, action, actor_id, address }: Use, subject: string): string {
  return `${Math.floor(first_at / HOUR)} ${subject} ${action} ${actor_id} ${address}`;
}

/** Adds to a file's history. It neither waits nor fails. */
export function noteUse(services: Services, who: Actor | Stranger, fileId: string, action: FileAction): void {
  const { uses } = gathered.held(services);
  const use = useOf(services, who, fileId, action);
  uses.add(keyOf(use, fileId), use);
  if (uses.size === SAVE_AT_ROWS) void gathered.save(services);
}

/** As `noteUse`, and the audit log gets one entry an hour for all of a key's links from one address. */
export function noteLink(services: Services, key: Actor, fileId: string): void {
  noteUse(services, key, fileId, 'file.accessed');
  const use = useOf(services, key, fileId, 'file.accessed');
  gathered.held(services).links.add(keyOf(use, key.workspaceId), use);
}

/** Passes a ZIP's entries on, and notes each file as its turn comes. */
export async function* notingFiles(
  services: Services,
  who: Actor | Stranger,
  entries: AsyncIterable<ZipEntry>,
): AsyncGenerator<ZipEntry> {
  for await (const entry of entries) {
    if ('blobKey' in entry && entry.fileId) noteUse(services, who, entry.fileId, 'file.served_in_zip');
    yield entry;
  }
}

/** Saves what this process has gathered. A failure is logged, and the rows wait for the next time. */
export function saveUses(services: Services): Promise<void> {
  return gathered.save(services);
}
