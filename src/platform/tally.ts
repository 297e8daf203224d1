/** The columns of a row that stands for several like happenings. */
export interface Counted {
  times: number;
  first_at: number;
  last_at: number;
}

/** Rows that are counted in memory until they are saved. Rows with one key are merged. */
export class Tally<Row extends Counted> {
  #rows = new Map<string, Row>();
  #dropped = 0;
  readonly #capacity: number;
  readonly #merge: ((kept: Row, added: Row) => void) | undefined;

  /** `merge` settles any further column in which two rows with one key may differ. */
  constructor(capacity: number, merge?: (kept: Row, added: Row) => void) {
    this.#capacity = capacity;
    this.#merge = merge;
  }

  get size(): number {
    return this.#rows.size;
  }

  add(key: string, row: Row): void {
    const kept = this.#rows.get(key);
    if (kept) {
      kept.times += row.times;
      kept.first_at = Math.min(kept.first_at, row.first_at);
      kept.last_at = Math.max(kept.last_at, row.last_at);
      this.#merge?.(kept, row);
    } else if (this.#rows.size < this.#capacity) this.#rows.set(key, row);
    else this.#dropped += row.times;
  }

  /** How many happenings found no room since this was last asked. */
  takeDropped(): number {
    const dropped = this.#dropped;
    this.#dropped = 0;
    return dropped;
  }

  /** Hands over all that it holds now, a batch at a time. If `save` throws, what is unsaved stays for the next time. */
  async drain(batchSize: number, save: (batch: [key: string, row: Row][]) => Promise<void>): Promise<void> {
    const unsaved = [...this.#rows];
    this.#rows = new Map();
    try {
      while (unsaved.length > 0) {
        await save(unsaved.slice(0, batchSize));
        unsaved.splice(0, batchSize);
      }
    } finally {
      for (const [key, row] of unsaved) this.add(key, row);
    }
  }
}
