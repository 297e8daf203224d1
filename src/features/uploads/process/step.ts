import { Readable } from 'node:stream';
import type { LocalCopy, SizedBlob } from '../../../platform/blobs/blob-store.ts';
import { toJson } from '../../../platform/database/codec.ts';
import type { SessionRow } from '../../../platform/database/tables/uploads.ts';
import type { FileEnds } from '../../../platform/scanner/scanner.ts';
import type { Services } from '../../../platform/services.ts';
import type { ClearedUpload, FileFacts } from '../../files/index.ts';
import type { StoredPicture } from '../../media/index.ts';
import type { Failure } from '../sessions/transitions.ts';
import { readEnds, takeFromHand } from './bytes-at-hand.ts';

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
  readonly #services: Services;
  #inMemory: Buffer | undefined;
  #copy: LocalCopy | undefined;

  constructor(services: Services, session: SessionRow) {
    this.#services = services;
    this.#inMemory = takeFromHand(session.blob_key ?? '');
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
    this.#inMemory = undefined;
    await this.releaseCopy();
  }

  /** The file's ends, where they cost less than a copy and may be all that the built-in scanner needs. */
  async ends(): Promise<FileEnds | undefined> {
    if (this.#inMemory) return { head: this.#inMemory, tail: new Uint8Array() };
    const { blobs } = this.#services;
    return blobs.plainPath || !this.whole.lacks_signature ? undefined : readEnds(blobs, this.#blob);
  }

  /** The bytes as a file on this machine, fetched at most once for all the steps. */
  async localPath(): Promise<string> {
    const { blobs, spool } = this.#services;
    if (this.#copy === undefined && this.#inMemory) {
      const file = await spool.copy(Readable.from([this.#inMemory]), this.#inMemory.length, {
        isNameless: true,
      });
      this.#copy = { path: file.path, release: () => file.discard() };
    }
    this.#copy ??= await blobs.localCopy(this.#blob);
    return this.#copy.path;
  }

  get #blob(): SizedBlob {
    const { blob_key: key, size_bytes: size } = this.whole;
    return { key, size };
  }

  async releaseCopy(): Promise<void> {
    await this.#copy?.release();
    this.#copy = undefined;
  }
}
