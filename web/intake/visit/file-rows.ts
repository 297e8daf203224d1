/** What the page knows about each file, and how the server's list is folded into that. */
import type { SubmissionFile } from '../../../src/contract/intakes/visitor.ts';
import { explainRejection } from './explanations.ts';

export type RowState =
  | 'queued'
  | 'uploading'
  | 'checking'
  | 'done'
  | 'removing'
  /** The page still holds the file, and can carry on. */
  | 'paused'
  | 'stalled'
  /** The server has part of it, and the page no longer holds the file. */
  | 'interrupted'
  /** Turned down by the server. */
  | 'rejected'
  /** Turned down by the page, before any byte was sent. */
  | 'refused';

export interface FileRow {
  key: string;
  fieldId: string;
  fieldLabel: string;
  name: string;
  size: number;
  state: RowState;
  loaded: number;
  /** Why it waits, or what went wrong. */
  message?: string;
  /** The upload that the server holds for this row. */
  fileId?: string;
  file?: File;
}

/** Larger files go by tus. It is low because a phone's connection is slow and often breaks. */
export const RESUMABLE_BYTES = 1024 ** 2;

function stateIn(...states: RowState[]): (row: FileRow) => boolean {
  return (row) => states.includes(row.state);
}

export const isSending = stateIn('queued', 'uploading');
export const isBusy = stateIn('queued', 'uploading', 'checking', 'removing');
export const isDone = stateIn('done');
export const canContinue = stateIn('paused', 'stalled');
/** Another file may take its place. */
export const isReplaceable = stateIn('interrupted', 'rejected');
export const holdsSlot = stateIn('queued', 'uploading', 'checking', 'done', 'removing', 'paused', 'stalled');

function verdictOn({ status, failureReason }: SubmissionFile): Pick<FileRow, 'state' | 'message'> {
  if (status === 'COMPLETED') return { state: 'done' };
  if (status === 'PROCESSING') return { state: 'checking' };
  if (failureReason === null || failureReason.startsWith('expired:')) return { state: 'interrupted' };
  return { state: 'rejected', message: explainRejection(failureReason) };
}

export function rowOf(file: SubmissionFile): FileRow {
  const { fileId, fieldId, fieldLabel, name, sizeBytes: size } = file;
  return { key: fileId, fileId, fieldId, fieldLabel, name, size, loaded: 0, ...verdictOn(file) };
}

/** Rows only move forward, since a reply may be older than what the page has done meanwhile. */
function advance(row: FileRow, file: SubmissionFile): FileRow {
  const verdict = verdictOn(file);
  const hasArrived = verdict.state === 'checking' || verdict.state === 'done';
  const moves = canContinue(row)
    ? hasArrived
    : stateIn('checking', 'interrupted')(row) && verdict.state !== 'interrupted';
  return moves ? { ...row, message: undefined, ...verdict } : row;
}

/**
 * `before` holds the rows as they were when the list was asked for. `discarded` holds the ids of the files that
 * this page has taken back.
 */
export function mergeRows(
  rows: FileRow[],
  files: SubmissionFile[],
  before: FileRow[],
  discarded: ReadonlySet<string>,
): FileRow[] {
  const kept = rows.flatMap((row) => {
    const file = files.find(({ fileId }) => fileId === row.fileId);
    if (file) return advance(row, file);
    const isGone = row.fileId && !isSending(row) && !canContinue(row) && before.includes(row);
    return isGone ? [] : row;
  });
  const isOurs = (file: SubmissionFile): boolean =>
    discarded.has(file.fileId) ||
    // A session is listed a moment before the page learns its id.
    rows.some((row) => (row.fileId ? row.fileId === file.fileId : row.file && mayBeUploadOf(row, file)));
  return [...kept, ...files.filter((file) => !isOurs(file)).map(rowOf)];
}

export function mayBeUploadOf(row: FileRow, file: SubmissionFile): boolean {
  return file.status === 'PENDING' && file.fieldId === row.fieldId && file.sizeBytes === row.size;
}
