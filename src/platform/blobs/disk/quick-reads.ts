/**
 * Opening or reading a small file that the system has cached takes less time than the trip to the thread pool and back.
 * So on a local disk such calls are made in place, for as long as they prove quick.
 */
import { statfsSync } from 'node:fs';

/** Linux's numbers for ext4, XFS, Btrfs, ZFS, overlayfs and tmpfs. A mount over the network can hang. */
const LOCAL_FILE_SYSTEMS = [0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0x794c7630, 0x01021994];
const QUICK_MS = 0.1;
/** Once calls have overrun by this much, as they do when they wait for the disk, the pool takes them for a while. */
const MOST_OVERRUN_MS = 20;
const REST_MS = 1000;

export class QuickReads {
  #overrunMs = 0;
  #restUntil: number;

  constructor(directory: string) {
    const isLocal = process.platform === 'linux' && LOCAL_FILE_SYSTEMS.includes(statfsSync(directory).type);
    this.#restUntil = isLocal ? 0 : Number.POSITIVE_INFINITY;
  }

  /** Makes a call in one of its two forms. */
  async run<Result>(inPlace: () => Result, inPool: () => Promise<Result>): Promise<Result> {
    const startedAt = performance.now();
    if (startedAt < this.#restUntil) return inPool();
    const result = inPlace();
    const endedAt = performance.now();
    this.#overrunMs = Math.max(0, this.#overrunMs + endedAt - startedAt - QUICK_MS);
    if (this.#overrunMs > MOST_OVERRUN_MS) {
      this.#overrunMs = 0;
      this.#restUntil = endedAt + REST_MS;
    }
    return result;
  }
}
