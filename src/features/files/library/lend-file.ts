import { notFound } from '../../../contract/errors.ts';
import { isLostBlob, type LocalCopy } from '../../../platform/blobs/blob-store.ts';
import { UnavailableError } from '../../../platform/failures.ts';
import type { Services } from '../../../platform/services.ts';
import type { Original, Source } from '../../media/index.ts';
import { type FileContent, findFile, lockFiles } from './file-queries.ts';

/** The bytes are fetched only once a decoder is free, and then kept until `use` ends. */
export async function lendFile<Value>(
  { db, blobs }: Services,
  file: FileContent,
  use: (source: Source) => Promise<Value>,
): Promise<Value> {
  let copy: LocalCopy | undefined;
  try {
    return await use({
      workspaceId: file.workspace_id,
      extension: file.extension,
      size: file.size_bytes,
      async localPath() {
        copy ??= await blobs.localCopy({ key: file.blob_key ?? '', size: file.size_bytes });
        return copy.path;
      },
    });
  } catch (cause) {
    if (!isLostBlob(cause) && !(cause instanceof UnavailableError)) throw cause;
    if ((await findFile(db, file.id)) === undefined) throw notFound('file');
    if (!isLostBlob(cause)) throw cause;
    throw new UnavailableError('The stored bytes of this file are missing or damaged.', { cause });
  } finally {
    await copy?.release();
  }
}

export function asOriginal(services: Services, file: FileContent): Original {
  return {
    id: file.id,
    lend: (use) => lendFile(services, file, use),
    async lock(tx) {
      const [locked] = await lockFiles(tx, [file.id]);
      if (locked?.quarantined_at !== null) throw notFound('file');
    },
  };
}
