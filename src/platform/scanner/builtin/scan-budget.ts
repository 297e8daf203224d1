import type { ScanGap } from '../scanner.ts';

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

/** What one scan may still unpack, and what it has had to leave out. */
export class ScanBudget {
  readonly depth: number;
  /** Every loop awaits this, so that a small file never waits behind a large one. */
  readonly pause: () => Promise<void>;
  readonly #gaps = new Set<ScanGap>();
  #entries: number;
  #bytes: number;

  constructor(limits: UnpackLimits, pause: () => Promise<void>) {
    this.depth = limits.depth;
    this.pause = pause;
    this.#entries = limits.entries;
    this.#bytes = limits.bytes;
  }

  get isSpent(): boolean {
    return this.#bytes <= 0;
  }

  get gaps(): ScanGap[] {
    return [...this.#gaps];
  }

  spend(bytes: number): void {
    this.#bytes -= bytes;
    if (this.isSpent) this.noteGap('bytes');
  }

  /** False once the scan has seen its fill of entries. */
  takeEntry(): boolean {
    if (this.#entries-- > 0) return true;
    this.noteGap('entries');
    return false;
  }

  noteGap(gap: ScanGap): void {
    // An archive that the bound has cut off looks damaged, and is not.
    if (gap !== 'damaged' || !this.isSpent) this.#gaps.add(gap);
  }

  /** For reading bytes as what they only might be, where failing says nothing about the file. */
  async ignoringDamage(attempt: () => Promise<void>): Promise<void> {
    const wasDamaged = this.#gaps.has('damaged');
    await attempt();
    if (!wasDamaged) this.#gaps.delete('damaged');
  }
}
