import type { Transaction } from '../../../platform/database/database.ts';
import { prepared } from '../../../platform/database/prepared.ts';
import type { Services } from '../../../platform/services.ts';
import type { StoredFile } from './file-queries.ts';
import { eventOrigin, toEventFile } from './file-shapes.ts';

const updateFile = prepared(
  (db, { id, name, search_name, sort_name, folder_id, folder_path, is_public, updated_at }: StoredFile) =>
    db.query
      .updateTable('files')
      .set({ name, search_name, sort_name, folder_id, folder_path, is_public, updated_at })
      .where('id', '=', id),
);

/** Stores a locked file's new name, place or public flag, together with its `file.updated`. */
export async function announceChange(
  services: Services,
  tx: Transaction,
  edited: StoredFile,
): Promise<StoredFile> {
  // Always later than before, even when another process has a faster clock.
  const file = { ...edited, updated_at: Math.max(services.clock.now(), edited.updated_at + 1) };
  await updateFile(tx, file);
  // Its folder moved. Its release will tell of its place.
  if (file.quarantined_at !== null) return file;
  await services.outbox.append(tx, {
    type: 'file.updated',
    data: toEventFile(file),
    ...eventOrigin(file),
  });
  return file;
}
