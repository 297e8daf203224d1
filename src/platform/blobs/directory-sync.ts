import { closeSync, fsync, open } from 'node:fs';
import { promisify } from 'node:util';
import { errorCode } from '../failures.ts';

const openFile = promisify(open);
const syncFile = promisify(fsync);

export async function syncDirectory(path: string): Promise<void> {
  // Windows cannot open a directory, and NTFS journals its entries anyway.
  if (process.platform === 'win32') return;
  const directory = await openFile(path, 'r');
  try {
    await syncFile(directory);
  } catch (error) {
    // Some shared folders, such as SMB's and VirtualBox's, have no sync for a directory.
    if (errorCode(error) !== 'EINVAL') throw error;
  } finally {
    closeSync(directory);
  }
}

/**
 * Lets many writers share syncs of a directory. A caller is only ever answered by a sync that started after
 * its call, since one already under way may have missed its entry.
 */
export class SharedDirectorySync {
  readonly #directories = new Map<string, { running: Promise<void>; next?: Promise<void> }>();

  sync(path: string): Promise<void> {
    const current = this.#directories.get(path);
    if (current === undefined) return this.#start(path);
    const startNext = (): Promise<void> => this.#start(path);
    current.next ??= current.running.then(startNext, startNext);
    return current.next;
  }

  #start(path: string): Promise<void> {
    const entry: { running: Promise<void>; next?: Promise<void> } = {
      running: syncDirectory(path).finally(() => {
        if (entry.next === undefined) this.#directories.delete(path);
      }),
    };
    this.#directories.set(path, entry);
    return entry.running;
  }
}
