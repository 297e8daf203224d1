import type { CallContext } from '../browser/post-json.ts';
import type { RetryNotice } from '../retry.ts';
import type { TransferOptions, UploadTarget } from '../transfer/send-bytes.ts';
import type { CreatedSession, FileDeclaration, SessionStatus } from '../types.ts';

export type ItemState =
  /** Being compared with the files that the queue has. */
  | 'reading'
  | 'waiting'
  | 'uploading'
  | 'paused'
  /** The bytes have arrived, and the scan's verdict has not. */
  | 'checking'
  | 'done'
  /** It may work another time: `resume` tries again. */
  | 'failed'
  /** It would be turned down again. */
  | 'refused'
  /** No page holds the file any more, so it must be picked again. */
  | 'interrupted'
  /** The queue has this file already. `resume` keeps both, and `forget` skips it. */
  | 'duplicate'
  /** With an `error`, the removal failed, and `resume` tries it again. */
  | 'removing';

/** Plain data, so that it outlives a reload. */
export interface ItemError {
  /** That of a StowageError, or the kind of a verdict, such as `malware`. `REFUSED` is from `check` or `admit`. */
  code: string;
  message: string;
  status?: number;
  retryAfter?: number;
  details?: { field: string; message: string }[];
  /** The `failureResult` of a verdict. */
  result?: unknown;
}

export type QueueSession = UploadTarget & { fileId?: string };

/** One picked file. An item never changes: a new object takes its place. */
export interface QueueItem<Target = unknown, Session = CreatedSession, Result = unknown> {
  id: string;
  /** May hold folders. */
  name: string;
  size: number;
  target: Target;
  state: ItemState;
  /** Bytes sent by this page. */
  loaded: number;
  error?: ItemError;
  /** Why an upload is waiting to try again. */
  retrying?: RetryNotice;
  /** Only in the page where it was picked. */
  file?: File;
  /** The server fetches it, so no page has its bytes and its `size` is 0. */
  isFromUrl?: boolean;
  /** Another open tab is in charge of it. */
  isElsewhere?: boolean;
  /** Equal for files with equal bytes. Known once it has been read. */
  fingerprint?: string;
  /** A session was asked for and no answer has come, so the server may have one that we do not know. */
  isUnanswered?: boolean;
  uploadId?: string;
  fileId?: string;
  session?: Session;
  /** From `readStatus`. */
  result?: Result;
  /** The list is sorted by it. */
  order: number;
  /** The tab that is, or last was, in charge of it. */
  tab: string;
}

export interface PickedFile<Target> {
  file: File;
  /** Where it goes, as JSON data: a field, a folder, a route. Files are only compared within one target. */
  target: Target;
  /** Default: the file's own. May hold folders. */
  name?: string;
  /** Sends it even if the queue has it already. */
  keepBoth?: boolean;
  /** The id of an item to remove once this one is admitted. */
  replaces?: string;
}

export interface UploadStatus<Result = unknown> {
  status: SessionStatus;
  failureReason?: string | null;
  failureResult?: unknown;
  result?: Result;
}

/** An upload as the server lists it. */
export interface ListedUpload<Target, Result = unknown> extends UploadStatus<Result> {
  uploadId: string;
  fileId?: string;
  name: string;
  size: number;
  target: Target;
  fingerprint?: string;
}

export interface QueueOptions<Target, Session, Result, Item = QueueItem<Target, Session, Result>>
  extends Omit<TransferOptions, 'signal' | 'onProgress' | 'onRetry'> {
  /** Queues with one name share their items, across tabs and reloads. Without one, nothing is stored. */
  name?: string;
  /** Called when a file's turn comes, so that no session lapses in the queue. */
  createSession(declared: FileDeclaration, item: Item, context: CallContext): Promise<Session>;
  complete(session: Session, item: Item, context: CallContext): Promise<unknown>;
  /** Polled for the scan's verdict. Without it, a file is done once it is completed. */
  readStatus?(item: Item): Promise<UploadStatus<Result>>;
  /** Gives up the item's upload. A 404, 409 or 410 means that there is nothing to give up. */
  discard?(item: Item): Promise<unknown>;
  /** Finds the upload of an item that is removed while `isUnanswered`. Without it, that upload is left to lapse. */
  findUpload?(item: Item): Promise<{ uploadId: string; fileId?: string } | undefined>;
  /** Gives the reason to refuse a file, such as its type or size, as soon as it is picked. */
  check?(item: Item): string | undefined;
  /** Called for a file that is no duplicate, to refuse it for lack of room or to name the item that makes way. */
  admit?(item: Item, others: Item[]): { refusal?: string; replaces?: string } | undefined;
  /** Called when this tab finds an upload done, failed or refused. */
  onSettled?(item: Item): void;
  /** Files to send at a time. Default 3. */
  concurrency?: number;
  /** Default true. With false, nothing is sent before `start()`. */
  autoStart?: boolean;
  /**
   * Default true. With false, a done file is not stored, and picking it again sends it again.
   * With `page` it is not stored either, but is a duplicate while this page lists it.
   */
  rememberDone?: boolean | 'page';
}
