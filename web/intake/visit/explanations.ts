/** The server's errors are written for developers. These are the words for a visitor. */
import { type ItemError, type RetryNotice, StowageError } from '../../../sdk/src/browser.ts';
import type { IntakeMetadata, TokenFault } from '../../../src/contract/intakes/visitor.ts';
import type { FileRow } from './file-rows.ts';

export const ASK_SENDER = 'the person who sent you this link';
const UNEXPLAINED = `That did not work. Try again, or tell ${ASK_SENDER}.`;

export function statusOf(error: unknown): number {
  return error instanceof StowageError ? error.status : 0;
}

function describeWait(seconds: number): string {
  if (seconds > 5400) return `about ${Math.round(seconds / 3600)} hours`;
  return seconds > 60 ? `${Math.ceil(seconds / 60)} minutes` : 'a minute';
}

function explainInvalid({ details }: ItemError): string {
  const [problem] = details ?? [];
  switch (problem?.field.split('.')[0]) {
    case 'filename':
      return 'This file’s name or type cannot be used here. Give it a plainer name, or choose another.';
    case 'size':
      return 'This file is over the size limit. Send a smaller one.';
    case 'fieldId':
      return 'There is no place for this file here any more. Remove it, or make room and choose it again.';
    case 'email':
      return 'Enter an email address, such as name@example.com.';
    case 'answers':
      return 'One of your answers is too long, or is missing. Check them.';
    default:
      return UNEXPLAINED;
  }
}

function explain(error: ItemError): string {
  switch (error.code) {
    case 'REFUSED':
    case 'content_mismatch':
    case 'UNREADABLE_FILE':
      return error.message;
    case 'malware':
      return 'This file did not pass the security check. Send a different one.';
    case 'scan_failed':
      return `This file could not be checked. Send it again, or tell ${ASK_SENDER}.`;
    case 'VALIDATION_ERROR':
      return explainInvalid(error);
    case 'NETWORK_ERROR':
      return 'The connection was lost. Check it, then try again.';
    case 'PAYLOAD_TOO_LARGE':
      return `This file is larger than the server lets through. Send a smaller one, or tell ${ASK_SENDER}.`;
    case 'QUOTA_EXCEEDED':
    case 'UPLOAD_ABUSE_DETECTED':
      return `There is no room for more files at the moment. Tell ${ASK_SENDER}.`;
    case 'RATE_LIMITED':
      return `There have been too many tries. Try again in ${describeWait(error.retryAfter ?? 0)}.`;
    case 'UNAVAILABLE':
    case 'INTERNAL_ERROR':
    case 'UNEXPECTED_RESPONSE':
      return 'The server has a problem just now. Try again in a moment.';
    default:
      return UNEXPLAINED;
  }
}

export function explainError(error: unknown): string {
  return error instanceof StowageError ? explain(error) : UNEXPLAINED;
}

function explainWait({ error, offline }: RetryNotice): string {
  if (offline) return 'You are offline. This carries on when you are back.';
  return statusOf(error) === 0 ? 'Reconnecting…' : 'The server is busy. This carries on by itself.';
}

/** Why a file waits, or what went wrong with it. */
export function explainRow({ state, error, retrying, isElsewhere }: FileRow): string | undefined {
  if (state === 'duplicate') return 'This file is already here, so it was not added again.';
  if (state === 'removing') return error && `It could not be removed. ${explain(error)}`;
  if (state === 'interrupted') {
    if (error?.code === 'NOT_FOUND')
      return 'This file is no longer on the server. Choose it again to send it.';
    if (error?.code === 'scan_failed') return explain(error);
    return 'This upload was interrupted. Choose the file again to carry on.';
  }
  if (isElsewhere && state !== 'checking')
    return state === 'paused' || state === 'failed' ? 'Stopped in another tab' : 'Uploading in another tab';
  return error ? explain(error) : retrying && explainWait(retrying);
}

/** Why a visitor who was in has to start again. Without files, they have lost nothing worth a word. */
export function explainTokenFault(
  fault: TokenFault,
  { accessMode }: IntakeMetadata,
  hasFiles: boolean,
): string | undefined {
  if (fault === 'receipt_expired') return undefined;
  if (fault === 'unlisted')
    return `Your address has been taken off the list for this page. Contact ${ASK_SENDER}.`;
  if (fault === 'gate_changed') {
    const change =
      accessMode === 'password'
        ? 'This page has a new password. Enter it to carry on.'
        : 'This page now asks you to confirm your email.';
    return hasFiles ? `${change} Your files are kept.` : change;
  }
  if (!hasFiles) return undefined;
  if (fault === 'unknown') return 'The files that you added earlier have been erased from the server.';
  return accessMode === 'email_verify'
    ? 'Your visit timed out. Confirm your email again to carry on.'
    : 'Your earlier visit timed out before it was sent. Add your files again.';
}
