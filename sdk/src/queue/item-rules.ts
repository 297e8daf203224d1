/** How items compare, and what a reply from the server makes of one. */
import { failureOf } from '../retry.ts';
import type { ItemError, ItemState, QueueItem, UploadStatus } from './types.ts';

export type AnyItem = QueueItem<unknown, unknown>;
type Named = Pick<AnyItem, 'name' | 'size' | 'target'>;

export interface Change<Result = never> {
  state: ItemState;
  error?: ItemError;
  loaded?: number;
  session?: undefined;
  result?: Result;
}

export const NO_UPLOAD = { uploadId: undefined, fileId: undefined, session: undefined, loaded: 0 };

export function isIn({ state }: { state: ItemState }, ...states: ItemState[]): boolean {
  return states.includes(state);
}

/** This page holds a file whose bytes have yet to arrive, so closing the page would interrupt it. */
export function isUnsent(item: AnyItem): boolean {
  return !item.isElsewhere && isIn(item, 'reading', 'waiting', 'uploading', 'paused');
}

export function hasSameTarget(a: Named, b: Named): boolean {
  return JSON.stringify(a.target) === JSON.stringify(b.target);
}

export function looksSame(a: Named, b: Named): boolean {
  return a.size === b.size && a.name === b.name && hasSameTarget(a, b);
}

export function errorFrom(thrown: unknown): ItemError {
  const { code, message, status, retryAfter, details } = failureOf(thrown) as Error & Partial<ItemError>;
  return { code: typeof code === 'string' ? code : 'UPLOAD_FAILED', message, status, retryAfter, details };
}

export function refusal(message: string): Change {
  return { state: 'refused', error: { code: 'REFUSED', message } };
}

/** What the upload's status makes of an item. Nothing while the server still waits for bytes. */
export function verdictOn<Result>(
  { size, file }: Pick<AnyItem, 'size' | 'file'>,
  { status, failureReason, failureResult, result }: UploadStatus<Result>,
): Change<Result> | undefined {
  if (status === 'PENDING' || status === 'UPLOADING') return undefined;
  if (status === 'PROCESSING') return { state: 'checking', loaded: size, error: undefined };
  if (status === 'COMPLETED') return { state: 'done', loaded: size, error: undefined, result };
  const reason = failureReason ?? 'cancelled: The upload was cancelled.';
  const [, code = 'UPLOAD_FAILED', message = reason] = /^(\w+): (.*)$/s.exec(reason) ?? [];
  const isRefused = ['malware', 'content_mismatch', 'fetch_failed'].includes(code);
  const state = isRefused ? 'refused' : file ? 'failed' : 'interrupted';
  return { state, error: { code, message, result: failureResult }, session: undefined, loaded: 0 };
}
