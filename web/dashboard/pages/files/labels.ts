import type { FileCategory } from '../../../../src/contract/file-types.ts';
import type { UploadSource } from '../../../../src/contract/schemas/files.ts';

export const CATEGORY_LABELS: Record<FileCategory, string> = {
  image: 'Images',
  document: 'Documents',
  video: 'Video',
  audio: 'Audio',
  archive: 'Archives',
  code: 'Data and code',
  other: 'Other',
};

export const SOURCE_LABELS: Record<UploadSource, string> = {
  api: 'API',
  dashboard: 'Dashboard',
  intake: 'Intake',
};

export const ACCESS_LABELS = { public: 'Public', private: 'Private' };

const FAILURE_LABELS: Record<string, string> = {
  expired: 'Expired',
  content_mismatch: 'Wrong content',
  malware: 'Malware',
  scan_failed: 'Not scanned',
  storage_error: 'Storage error',
  fetch_failed: 'Not fetched',
};

/** A failure's reason is `<kind>: <sentence>`. */
export function readFailure(reason: string): { kind: string; label: string; sentence: string } {
  const [, kind = '', sentence = reason] = /^(\w+): (.*)$/s.exec(reason) ?? [];
  return { kind, label: FAILURE_LABELS[kind] ?? 'Failed', sentence };
}

/** A value from the address, if it is one of the choices. */
export function oneOf<Key extends string>(
  choices: Record<Key, unknown>,
  value: string | undefined,
): Key | undefined {
  return value !== undefined && Object.hasOwn(choices, value) ? (value as Key) : undefined;
}
