/** A file's history holds ids and no names, and outlives the file: it must still say what a leaked key deleted. */
import { sql } from 'kysely';
import type { FileEvent } from '../../contract/dashboard/audit.ts';
import { FILE_ACTIONS, type FileAction } from '../../contract/dashboard/file-actions.ts';
import type { Page, PageQuery } from '../../contract/schemas/common.ts';
import { isoTime } from '../../platform/clock.ts';
import type { Executor } from '../../platform/database/database.ts';
import { readCursor, toPage } from '../../platform/database/pages.ts';
import type { Actor } from '../../platform/http/routes.ts';
import { newId } from '../../platform/ids.ts';
import type { Services } from '../../platform/services.ts';
import { actorIdOf } from './record-audit.ts';

/** For a change, call it in the transaction that makes the change. */
export async function recordFileEvents(
  { clock }: Services,
  db: Executor,
  actor: Actor,
  files: { id: string }[],
  action: FileAction,
): Promise<void> {
  if (files.length === 0) return;
  const now = clock.now();
  const rows = files.map((file) => ({
    id: newId(),
    workspace_id: actor.workspaceId,
    file_id: file.id,
    action,
    actor_id: actorIdOf(actor),
    actor_label: actor.label,
    address: actor.address,
    times: 1,
    first_at: now,
    last_at: now,
  }));
  await db.query.insertInto('file_events').values(rows).execute();
}

/** Newest first. The caller has checked that a file is within its scope. */
export async function listFileEvents(
  db: Executor,
  subject: { fileId: string } | { workspaceId: string; actorId: string },
  { limit, cursor }: PageQuery,
): Promise<Page<FileEvent>> {
  const after = readCursor<[number, string]>(cursor, 'number', 'string');
  let events = db.query.selectFrom('file_events').selectAll();
  events =
    'fileId' in subject
      ? events.where('file_id', '=', subject.fileId)
      : events.where('workspace_id', '=', subject.workspaceId).where('actor_id', '=', subject.actorId);
  if (after) events = events.where(sql<boolean>`(first_at, id) < (${after[0]}, ${after[1]})`);
  return toPage(
    await events
      .orderBy('first_at', 'desc')
      .orderBy('id', 'desc')
      .limit(limit + 1)
      .execute(),
    limit,
    (row) => [row.first_at, row.id],
    (row) => ({
      id: row.id,
      fileId: row.file_id,
      action: row.action,
      summary: FILE_ACTIONS[row.action],
      actor: row.actor_label,
      actorId: row.actor_id,
      address: row.address,
      times: row.times,
      firstAt: isoTime(row.first_at),
      lastAt: isoTime(row.last_at),
    }),
  );
}
