import type { Answers } from '../../../src/contract/intakes/parts.ts';
import type { IntakeMetadata, VisitorSubmission } from '../../../src/contract/intakes/visitor.ts';
import type { EarlierFiles } from './earlier-files.ts';
import type { FileRow } from './file-rows.ts';
import type { Picked } from './picked-files.ts';
import type { Typed } from './responses.ts';

export interface FormState {
  rows: readonly FileRow[];
  /** By field id, also of fields that the owner has removed. */
  fieldLabels: Record<string, string>;
  answers: Answers;
  responses: Typed;
  /** Set while a submission that was sent back is being mended. */
  earlier?: EarlierFiles;
  /** The verified address, behind an email gate. */
  email?: string | null;
  /** Whose personal link this is. */
  request?: VisitorSubmission['request'];
  /** How often Send was pressed with something left to do. Problems show from the first time on. */
  refusals: number;
  /** `asking` is the question about files that would be left out. */
  sending?: 'asking' | 'waiting' | 'finalizing';
  sendError?: string;
  /** Something that happened to the visit as a whole. */
  notice?: string;
}

export interface VisitState extends FormState {
  screen: 'loading' | 'unreachable' | 'unknown' | 'dead_link' | 'closed' | 'gate' | 'form' | 'receipt';
  /** Not yet in words, since the language may still be on its way. */
  loadError?: unknown;
  intake?: IntakeMetadata;
  receipt?: VisitorSubmission;
  /** The names of the picked files that the receipt lacks. */
  leftOut?: string[];
  /** When this browser last sent files, for a gate that stands in place of the receipt. */
  sentAt?: string;
}

export interface FileActions {
  add(picked: Picked): void;
  pause(id: string): void;
  resume(id: string): void;
  remove(id: string): void;
  /** Removes one of the earlier files. */
  takeBack(fileId: string): Promise<void>;
}

export interface FormActions extends FileActions {
  answer(answers: Answers): void;
  respond(responses: Typed): void;
  /** `without` holds the ids of the refused files that the visitor agrees to leave out. */
  send(without?: string[]): void;
  stopSending(): void;
  /** Forgets this visit on this device. */
  leave(): void;
}

export interface SentCode {
  email: string;
  sentAt: number;
}

/** Each rejects with the server's refusal. */
export interface GateActions {
  enterPassword(password: string): Promise<void>;
  requestCode(email: string): Promise<SentCode>;
  enterCode(email: string, code: string): Promise<void>;
}

export function hasGate({ accessMode }: IntakeMetadata): boolean {
  return accessMode === 'password' || accessMode === 'email_verify' || accessMode === 'personal';
}
