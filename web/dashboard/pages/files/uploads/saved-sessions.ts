/** The sessions of large uploads outlive a reload: picking the same file again carries on where it stopped. */
import type { CreatedSession } from '../../../../../sdk/src/browser.ts';
import { readPreference, writePreference } from '../../../../ui/index.ts';
import type { NewUpload } from './upload.ts';

const NAME = 'upload-sessions';
const MOST_SAVED = 20;
/** Smaller files go in one request, and have nothing to resume. */
export const RESUMABLE_BYTES = 8 * 1024 ** 2;

type Saved = [fingerprint: string, session: CreatedSession];

function fingerprintOf({ projectId, path, file }: NewUpload): string {
  return JSON.stringify([projectId, path, file.size, file.lastModified]);
}

function readAll(): Saved[] {
  try {
    return (JSON.parse(readPreference(NAME) ?? '[]') as unknown[]).filter((saved): saved is Saved =>
      Array.isArray(saved),
    );
  } catch {
    return [];
  }
}

export function savedSession(upload: NewUpload): CreatedSession | undefined {
  return upload.file.size > RESUMABLE_BYTES ? new Map(readAll()).get(fingerprintOf(upload)) : undefined;
}

/** Without a session, forgets the one that was saved. */
export function saveSession(upload: NewUpload, session?: CreatedSession): void {
  if (upload.file.size <= RESUMABLE_BYTES) return;
  const fingerprint = fingerprintOf(upload);
  const others = readAll().filter(([other]) => other !== fingerprint);
  writePreference(
    NAME,
    JSON.stringify((session ? [...others, [fingerprint, session]] : others).slice(-MOST_SAVED)),
  );
}
