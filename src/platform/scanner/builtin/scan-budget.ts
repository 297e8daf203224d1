import { setImmediate as nextTurn } from 'node:timers/promises';

const MIB = 1024 * 1024;

export interface UnpackLimits {
  /** Archives within archives. A .tar.gz is two. */
  depth: number;
  entries: number;
  bytes: number;
}

export function limitsFor(fileSize: number): UnpackLimits {
  return { depth: 8, entries: 100_000, bytes: 512 * MIB + 10 * fileSize };
}

/** How long one scan may keep the thread before the others get a turn. */
const TURN_MS = 1;

/** What one scan may still unpack, and its share of the thread. */
export class ScanBudget {
  readonly depth: number;
  #entries: number;
  #bytes: number;
  #turnStart = performance.now();
  readonly #onProgress: () => void;

  constructor(limits: UnpackLimits, onProgress: () => void) {
    this.depth = limits.depth;
    this.#entries = limits.entries;
    this.#bytes = limits.bytes;
    this.#onProgress = onProgress;
  }

  get isSpent(): boolean {
    return this.#bytes <= 0;
  }

  spend(bytes: number): void {
    this.#bytes -= bytes;
  }

  /** False once the scan has seen its fill of entries. */
  takeEntry(): boolean {
    return this.#entries-- > 0;
  }

  /** Every loop awaits this, so that a small file never waits behind a large one. */
  async pause(): Promise<void> {
    if (performance.now() - this.#turnStart < TURN_MS) return;
    this.#onProgress();
    await nextTurn();
    this.#turnStart = performance.now();
  }
}
