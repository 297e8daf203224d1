import { newId } from '../ids.ts';

/** `<day>/<hour>/<uuid>`. Blobs written together share a directory, and so share its sync. */
export function newBlobKey(now: number): string {
  const time = new Date(now).toISOString();
  return `${time.slice(0, 10)}/${time.slice(11, 13)}/${newId()}`;
}
