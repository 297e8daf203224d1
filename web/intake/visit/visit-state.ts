import type { Answers } from '../../../src/contract/intakes/parts.ts';
import type { IntakeMetadata, VisitorSubmission } from '../../../src/contract/intakes/visitor.ts';
import type { FileRow } from './file-rows.ts';
import type { Picked } from './picked-files.ts';

export interface FormState {
  rows: FileRow[];
  answers: Answers;
  /** The verified address, behind an email gate. */
  email?: string | null;
  /** How often Send was pressed with something left to do. Problems show from the first time on. */
  refusals: number;
  sending?: 'waiting' | 'finalizing';
  sendError?: string;
  /** Something that happened to the visit as a whole. */
  notice?: string;
}

export interface VisitState extends FormState {
  screen: 'loading' | 'unreachable' | 'unknown' | 'closed' | 'gate' | 'form' | 'receipt';
  intake?: IntakeMetadata;
  receipt?: VisitorSubmission;
}

export interface FileActions {
  add(picked: Picked): void;
  pause(key: string): void;
  resume(key: string): void;
  remove(key: string): void;
}

export interface FormActions {
  files: FileActions;
  answer(answers: Answers): void;
  send(): void;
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
  return accessMode === 'password' || accessMode === 'email_verify';
}
