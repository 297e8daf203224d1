/** The page's rows are the upload queue's items. These are the questions that the page asks about one. */
import type { ItemState, QueueItem } from '../../../sdk/src/browser.ts';

/** Its target is the id of its field. */
export type FileRow = QueueItem<string>;

/** Larger files go by tus. It is low because a phone's connection is slow and often breaks. */
export const RESUMABLE_BYTES = 1024 ** 2;

function stateIn(...states: ItemState[]): (row: FileRow) => boolean {
  return (row) => states.includes(row.state);
}

export const isSending = stateIn('reading', 'waiting', 'uploading');
export const isDone = stateIn('done');
export const isDuplicate = stateIn('duplicate');
export const canContinue = stateIn('paused', 'failed');
/** It is sent with the submission, once it is ready. */
export const isComing = stateIn('reading', 'waiting', 'uploading', 'paused', 'failed', 'checking', 'done');

export function isBusy(row: FileRow): boolean {
  return isSending(row) || row.state === 'checking' || (row.state === 'removing' && !row.error);
}

/** Turned down by the page, before any byte was sent. The visitor may send without it. */
export function isUnfit({ state, error }: FileRow): boolean {
  return state === 'refused' && error?.code === 'REFUSED';
}

/** It was on its way, and needs a file in its place. */
export function isReplaceable(row: FileRow): boolean {
  return row.state === 'interrupted' || (row.state === 'refused' && !isUnfit(row));
}

/** Whether the file that a duplicate repeats is still there. */
export function hasOriginal({ target, fingerprint }: FileRow, rows: readonly FileRow[]): boolean {
  return rows.some((row) => row.target === target && row.fingerprint === fingerprint && isComing(row));
}
