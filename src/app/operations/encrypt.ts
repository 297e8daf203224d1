import { noteAllEncrypted, wrapKeysAgain } from '../../platform/blobs/encrypted/data-keys.ts';
import { EncryptedBlobStore } from '../../platform/blobs/encrypted/index.ts';
import { OperatorError } from '../../platform/failures.ts';
import type { Basics } from '../adapters.ts';
import { Closers } from '../closers.ts';
import { checkHasData } from '../data-directory.ts';
import { forEachBlob, referredKeys, referringTables } from './blob-references.ts';
import { emptySnapshot } from './snapshots.ts';
import { openStorage, type Progress } from './storage.ts';

export interface EncryptReport {
  encrypted: number;
  bytes: number;
  keysWrapped: number;
}

/** Gives what it encrypted, and the keys of the blobs that went meanwhile. */
export async function encryptPlainBlobs(
  store: EncryptedBlobStore,
  progress: Progress,
): Promise<{ encrypted: number; bytes: number; gone: string[] }> {
  const result = { encrypted: 0, bytes: 0, gone: [] as string[] };
  // Until a pass finds none, since a listing may skip entries of a directory that changes under it.
  for (;;) {
    let total = result.encrypted + result.gone.length;
    for await (const _ of store.listPlain()) total++;
    if (total === result.encrypted + result.gone.length) return result;
    await forEachBlob(store.listPlain(), async (blob) => {
      if (await store.encryptPlain(blob)) {
        result.encrypted++;
        result.bytes += blob.size;
      } else result.gone.push(blob.key);
      progress('Encrypting blobs', result.encrypted + result.gone.length, total);
    });
  }
}

/** It runs beside servers, and after a kill it carries on where it was. */
export function encrypt(basics: Basics, progress: Progress): Promise<EncryptReport> {
  const { settings } = basics;
  const masters = settings.encryptionKeys;
  checkHasData(settings);
  return Closers.during(async (closers) => {
    const { db, blobs } = await openStorage(basics, closers);
    // A server that runs without the key could read nothing afterwards.
    if (masters === undefined || !(blobs instanceof EncryptedBlobStore)) {
      throw new OperatorError(
        'Encryption is not on. Stop every server, start them with STOWAGE_ENCRYPTION_KEY, and run this with that key too.',
      );
    }
    const keysWrapped = await wrapKeysAgain(db, masters);
    const { gone, ...counts } = await encryptPlainBlobs(blobs, progress);
    await noteAllEncrypted(db);
    if (gone.length > 0) {
      // Another run may have encrypted them, so only the rows can say that they were deleted.
      const kept = await referredKeys(
        db,
        await referringTables(await emptySnapshot(settings, closers)),
        gone,
      );
      for (const key of gone) if (!kept.has(key)) await blobs.delete(key);
    }
    return { ...counts, keysWrapped };
  });
}
