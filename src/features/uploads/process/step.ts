import type { BlobStore, LocalCopy } from '../../../platform/blobs/blob-store.ts';
import { toJson } from '../../../platform/database/codec.ts';
import type { SessionRow } from '../../../platform/database/tables/uploads.ts';
import type { Services } from '../../../platform/services.ts';
import type { ClearedUpload, FileFacts } from '../../files/index.ts';
import type { Failure } from '../sessions/transitions.ts';

/**
 * One stage between complete and the file. It resolves to a failure to end the upload, or to nothing to pass it on. If it
 * throws, all the steps run again later, so it must be safe to repeat.
 */
export type Step = (services: Services, upload: Upload) => Promise<Failure | undefined>;

/** What the steps work on. */
export class Upload {
  /** A step that replaces the bytes replaces this, and calls `releaseCopy`. */
  session: SessionRow;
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
    return this.session as ClearedUpload;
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
