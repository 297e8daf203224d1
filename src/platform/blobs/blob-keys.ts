import { newId } from '../ids.ts';

/** `<day>/<hour>/<uuid>`. Blobs written together share a directory, and so share its sync. */
export function newBlobKey(now: number): string {
  const time = new Date(now).toISOString();
  return `${time.slice(0, 10)}/${time.slice(11, 13)}/${newId()}`;
}

/** Whatever else is in a store belongs to somebody else, and is never ours to remove. */
export function isBlobKey(key: string): boolean {
  return /^\d{4}-\d\d-\d\d\/\d\d\/[\da-f-]{36}$/.test(key);
}
