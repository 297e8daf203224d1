// All scans share one thread. When it crashes or hangs, nothing says which file did it, so each scan that
// was in it runs again in a thread of its own: the others get their verdicts, and only that file an error.
import { UnavailableError } from '../../failures.ts';
import type { Scanner, ScanTarget, ScanVerdict } from '../scanner.ts';
import { Blocklist } from './blocklist.ts';
import { readBlocklist } from './read-blocklist.ts';
import { ThreadClient, ThreadLostError } from './thread-client.ts';

export interface BuiltinScannerOptions {
  blocklistPath: string | undefined;
  /** The built form of `scan-thread.ts`. */
  threadUrl: URL;
  /** How long a scan may go without progress. */
  stallMs?: number;
}

export async function createBuiltinScanner(options: BuiltinScannerOptions): Promise<Scanner> {
  const { blocklistPath, threadUrl, stallMs = 30_000 } = options;
  const blocklist = blocklistPath === undefined ? Blocklist.of([]) : await readBlocklist(blocklistPath);
  const closed = new UnavailableError('The scanner is shutting down');
  let isClosed = false;
  let shared = startThread();
  let solitary: ThreadClient | undefined;
  let lastRetry: Promise<unknown> = Promise.resolve();

  function startThread(): ThreadClient {
    if (isClosed) throw closed;
    return new ThreadClient({ url: threadUrl, blocklist: blocklist.memory, stallMs });
  }

  function sharedThread(): ThreadClient {
    if (!shared.isAlive) shared = startThread();
    return shared;
  }

  async function scanAlone(target: ScanTarget): Promise<ScanVerdict> {
    if (!solitary?.isAlive) solitary = startThread();
    return solitary.scan(target);
  }

  /** One at a time, so that a crash costs one more thread and not one for every scan. */
  function retryAlone(target: ScanTarget): Promise<ScanVerdict> {
    const retry = lastRetry.then(() => scanAlone(target));
    const settled = Promise.allSettled([retry]).then(() => {
      if (lastRetry === settled) solitary?.stop(closed);
    });
    lastRetry = settled;
    return retry;
  }

  await shared.ready;
  return {
    name: 'builtin',
    async scan(target) {
      try {
        return await sharedThread().scan(target);
      } catch (error) {
        if (error instanceof ThreadLostError) return retryAlone(target);
        throw error;
      }
    },
    async scanEnds(target) {
      try {
        return await sharedThread().scan(target);
      } catch (error) {
        // The scan of the whole file follows, and deals with that.
        if (error instanceof ThreadLostError) return undefined;
        throw error;
      }
    },
    check: async () => sharedThread().ready,
    async close() {
      isClosed = true;
      shared.stop(closed);
      solitary?.stop(closed);
    },
  };
}
