import type { CreatedSession } from '../../../../../sdk/src/browser.ts';
import type { Api } from '../../../api/index.ts';

export interface NewUpload {
  file: File;
  /** From the top of the project. */
  path: string;
  workspaceId: string;
  projectId: string;
  api: Api;
}

/** `failed` may work another time; `refused` would not. */
export type UploadState = 'waiting' | 'sending' | 'paused' | 'checking' | 'done' | 'failed' | 'refused';

export interface Upload extends NewUpload {
  key: number;
  state: UploadState;
  sentBytes: number;
  /** Why it failed, or why it is held up. */
  note?: string;
  session?: CreatedSession;
  control?: AbortController;
}

/** Its bytes have yet to arrive, so closing the page would lose it. */
export function isUnsent({ state }: Upload): boolean {
  return state === 'waiting' || state === 'sending' || state === 'paused';
}
