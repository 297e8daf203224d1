import type { BlobStore, LocalCopy } from '../../../platform/blobs/blob-store.ts';
import { toJson } from '../../../platform/database/codec.ts';
import type { SessionRow } from '../../../platform/database/tables/uploads.ts';
import type { Services } from '../../../platform/services.ts';
import type { ClearedUpload, FileFacts } from '../../files/index.ts';
import type { StoredPicture } from '../../media/index.ts';
import type { Failure } from '../sessions/transitions.ts';

/**
 * One stage between complete and the file. It resolves to a failure to end the upload, or to nothing to pass it on. If it
 * throws, all the steps run again later, so it must be safe to repeat.
 */
export type Step = (services: Services, upload: Upload) => Promise<Failure | undefined>;

/** What the steps work on. */
export class Upload {
  /** As it is in the database. */
  session: SessionRow;
  /** Bytes that a step has made to take the place of the session's. No row names them until the file does. */
  replacement: StoredPicture | undefined;
  /** What the steps have learnt, for the file's row. */
  readonly facts: FileFacts = { scanned_by: toJson<string[]>([]), partly_scanned: null, info: null };
  readonly #blobs: BlobStore;
  #copy: LocalCopy | undefined;

  constructor(blobs: BlobStore, session: SessionRow) {
    this.#blobs = blobs;
    this.session = session;
  }

  /** The session, for the steps that follow the joining of its parts. */
  get whole(): ClearedUpload {
    if (this.session.blob_key === null) throw new Error('The upload is still in parts.');
    if (this.replacement === undefined) return this.session as ClearedUpload;
    // The name follows the new extension.
    const isRenamed = this.replacement.extension !== this.session.extension;
    return { ...this.session, ...this.replacement, charset: null, ...(isRenamed && { correct_type: 1 }) };
  }

  async replaceWith(bytes: StoredPicture): Promise<void> {
    this.replacement = bytes;
    await this.releaseCopy();
  }

  /** The bytes as a file on this machine, fetched at most once for all the steps. */
  async localPath(): Promise<string> {
    this.#copy ??= await this.#blobs.localCopy({ key: this.whole.blob_key, size: this.whole.size_bytes });
    return this.#copy.path;
  }

  async releaseCopy(): Promise<void> {
    await this.#copy?.release();
    this.#copy = undefined;
  }
}
