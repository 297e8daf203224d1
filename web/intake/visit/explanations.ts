/** The server's errors are written for developers. These are the words for a visitor. */

import { type ItemError, type RetryNotice, StowageError } from '../../../sdk/src/browser.ts';
import type { IntakeMetadata, TokenFault } from '../../../src/contract/intakes/visitor.ts';
import { t, words } from '../language.ts';
import type { FileRow } from './file-rows.ts';

export function statusOf(error: unknown): number {
  return error instanceof StowageError ? error.status : 0;
}

function explainLimit(seconds: number): string {
  if (seconds > 5400) return t('error.waitHours', { count: Math.round(seconds / 3600) });
  return t('error.waitMinutes', { count: Math.max(1, Math.ceil(seconds / 60)) });
}

/** The content check names the format that it found, in English. Other languages get its advice. */
function explainMismatch({ message }: ItemError): string {
  if (words.language === 'en') return message;
  const ending = /Name it (\.\w+)/.exec(message)?.[1];
  if (ending) return t('refused.misnamed', { ending });
  return t(message.includes('compiled program') ? 'refused.program' : 'refused.content');
}

function explainInvalid({ details }: ItemError): string {
  const [problem] = details ?? [];
  switch (problem?.field.split('.')[0]) {
    case 'filename':
      return t('refused.name');
    case 'size':
      return t('refused.size');
    case 'fieldId':
      return t('refused.noPlace');
    case 'email':
      return t('email.invalid');
    case 'answers':
    case 'responses':
      return t('error.answers');
    default:
      return t('error.unexplained');
  }
}

function explain(error: ItemError): string {
  switch (error.code) {
    case 'REFUSED':
      return error.message;
    case 'content_mismatch':
      return explainMismatch(error);
    case 'UNREADABLE_FILE':
      return t('refused.unreadable');
    case 'malware':
      return t('refused.malware');
    case 'scan_failed':
      return t('refused.unchecked');
    case 'VALIDATION_ERROR':
      return explainInvalid(error);
    case 'NETWORK_ERROR':
      return t('error.network');
    case 'PAYLOAD_TOO_LARGE':
      return t('refused.byProxy');
    case 'QUOTA_EXCEEDED':
    case 'UPLOAD_ABUSE_DETECTED':
      return t('error.noRoom');
    case 'RATE_LIMITED':
      return explainLimit(error.retryAfter ?? 0);
    case 'UNAVAILABLE':
    case 'INTERNAL_ERROR':
    case 'UNEXPECTED_RESPONSE':
      return t('error.server');
    default:
      return t('error.unexplained');
  }
}

export function explainError(error: unknown): string {
  return error instanceof StowageError ? explain(error) : t('error.unexplained');
}

function explainWait({ error, offline }: RetryNotice): string {
  if (offline) return t('file.offline');
  return t(statusOf(error) === 0 ? 'file.reconnecting' : 'file.serverBusy');
}

/** Why a file waits, or what went wrong with it. */
export function explainRow({ state, error, retrying, isElsewhere }: FileRow): string | undefined {
  if (state === 'duplicate') return t('file.duplicate');
  if (state === 'removing') return error && `${t('file.notRemoved')} ${explain(error)}`;
  if (state === 'interrupted') {
    if (error?.code === 'NOT_FOUND') return t('file.gone');
    if (error?.code === 'scan_failed') return explain(error);
    return t('file.interrupted');
  }
  if (isElsewhere && state !== 'checking')
    return t(state === 'paused' || state === 'failed' ? 'file.stoppedElsewhere' : 'file.uploadingElsewhere');
  return error ? explain(error) : retrying && explainWait(retrying);
}

/** Why a visitor who was in has to start again. Without files, they have lost nothing worth a word. */
export function explainTokenFault(
  fault: TokenFault,
  { accessMode }: IntakeMetadata,
  hasFiles: boolean,
): string | undefined {
  if (fault === 'receipt_expired' || accessMode === 'personal') return undefined;
  if (fault === 'unlisted') return t('visit.unlisted');
  if (fault === 'gate_changed') {
    const change = t(accessMode === 'password' ? 'visit.newPassword' : 'visit.newEmailGate');
    return hasFiles ? `${change} ${t('visit.filesKept')}` : change;
  }
  if (!hasFiles) return undefined;
  if (fault === 'unknown') return t('visit.erased');
  return t(accessMode === 'email_verify' ? 'visit.confirmAgain' : 'visit.addAgain');
}
