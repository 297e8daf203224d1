import type { ItemError, ItemState, QueueOptions } from '../queue/types.ts';
import type { RetryNotice } from '../retry.ts';
import type { Messages } from './messages.ts';

/** `message` is in the user's words. `result` is what the route's `onFail` returned. */
export type UploadProblem<Failure = unknown> = Omit<ItemError, 'result'> & { result?: Failure };

/** One row of an uploader's list. */
export interface ListedFile<Result = unknown, Failure = unknown> {
  id: string;
  /** May hold folders. */
  name: string;
  size: number;
  state: Exclude<ItemState, 'removing'>;
  /** Bytes sent. */
  loaded: number;
  /** It is being sent in parts. A pause would start a smaller file again. */
  canPause: boolean;
  /** Missing after a reload. */
  file?: File;
  /** Of a picture, for as long as it is listed. */
  previewUrl?: string;
  fileId?: string;
  /** Once it is done: what the route's `onComplete` returned. */
  result?: Result;
  /** Once it is done: what a form sends for it, for the router's `readUploads`. */
  value?: string;
  error?: UploadProblem<Failure>;
  retrying?: RetryNotice;
  /** Another tab is sending it. */
  isElsewhere?: boolean;
}

export interface UploaderOptions<Result = unknown, Failure = unknown> {
  /** For each file that passes its checks. */
  onComplete?(result: Result, file: ListedFile<Result, Failure>): void;
  /** For each file that fails or is refused. */
  onError?(error: UploadProblem<Failure>, file: ListedFile<Result, Failure>): void;
  /** When a file is added, leaves or changes its state. */
  onChange?(files: ListedFile<Result, Failure>[]): void;
  /** Takes each file off the list once it is done, for a page that shows the results itself. */
  clearDone?: boolean;
  /** Keeps unfinished uploads apart from those of other users of this browser. With false, none is remembered. */
  storageKey?: string | false;
  messages?: Messages;
  /** For numbers and plurals. Default: the page's `lang`. */
  locale?: string;
  /** Read once, at the start. */
  transfer?: Pick<
    QueueOptions<never, never, never>,
    'concurrency' | 'maxRetries' | 'maxRetryAfterMs' | 'resumableThreshold' | 'chunkSize' | 'stallTimeoutMs'
  >;
}
