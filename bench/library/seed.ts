import { linkSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ensureFolder } from '../../src/features/files/folders/ensure-folder.ts';
import { newBlobKey } from '../../src/platform/blobs/blob-store.ts';
import { toJson } from '../../src/platform/database/codec.ts';
import type { Database } from '../../src/platform/database/database.ts';
import { nameKeys } from '../../src/platform/database/name-keys.ts';
import type { FileRow } from '../../src/platform/database/tables/files.ts';
import { newId, sha256Hex } from '../../src/platform/ids.ts';

const ROWS_AT_ONCE = 1000;
const WORDS = ['Invoice', 'Résumé', 'holiday photo', 'Contract', 'scan', 'Meeting notes', '报告'];

/** Of every ten files, six are in `flat`, three in a folder of their own under `users`, and one at the top. */
function foldersOf(n: number): string[] {
  if (n % 10 < 6) return ['flat'];
  return n % 10 < 9 ? ['users', `user-${Math.floor(n / 10)}`] : [];
}

/** Writes the rows that uploads would have made. Each file has a blob to remove, which is a hard link to one byte. */
export async function seed(
  db: Database,
  dataDir: string,
  owner: { workspace_id: string; project_id: string },
  count: number,
): Promise<void> {
  let bytes = 0;
  for (let start = 0; start < count; start += ROWS_AT_ONCE) {
    const rows = await db.transaction(async (tx) => {
      const rows: FileRow[] = [];
      const folders = new Map<string, Awaited<ReturnType<typeof ensureFolder>>>();
      for (let n = start; n < Math.min(count, start + ROWS_AT_ONCE); n++) {
        const time = Date.now() - (count - n) * 1000;
        const path = foldersOf(n).join('/');
        if (!folders.has(path))
          folders.set(path, await ensureFolder(tx, owner.project_id, foldersOf(n), time));
        const sha256 = sha256Hex(String(n));
        const name = `${WORDS[n % WORDS.length]} ${sha256.slice(0, 10)}.pdf`;
        rows.push({
          id: newId(),
          ...owner,
          folder_id: folders.get(path)?.id ?? null,
          folder_path: path || null,
          name,
          ...nameKeys(name),
          original_name: [...foldersOf(n), name].join('/'),
          extension: 'pdf',
          category: 'document',
          blob_key: newBlobKey(time),
          size_bytes: 1 + Number.parseInt(sha256.slice(-5), 16),
          sha256,
          is_public: n % 1000 === 0 ? 1 : 0,
          uploaded_via: 'api',
          charset: null,
          scanned_by: toJson(['builtin']),
          partly_scanned: 0,
          metadata: null,
          created_at: time,
          updated_at: time,
          deleted_at: null,
        });
      }
      await tx.query.insertInto('files').values(rows).execute();
      return rows;
    });
    const paths = rows.map((row) => join(dataDir, 'blobs', String(row.blob_key)));
    for (const directory of new Set(paths.map(dirname))) mkdirSync(directory, { recursive: true });
    writeFileSync(paths[0], '.');
    for (const path of paths.slice(1)) linkSync(paths[0], path);
    bytes += rows.reduce((sum, row) => sum + row.size_bytes, 0);
  }
  await db.query
    .insertInto('storage_totals')
    .values({ ...owner, files: count, bytes })
    .execute();
}
