const PER_ENDPOINT = 16;
/** Divided among the endpoints that are busy. */
const SHARED = 128;
const CEILING = 512;

/**
 * How many requests one worker has under way to each endpoint. A newcomer gets its share whatever slow
 * endpoints still hold, which is why the ceiling is well above what is shared.
 */
export class Slots {
  readonly #taken = new Map<string, number>();
  #total = 0;

  /** Takes all that the endpoint may have now, and says how many that is. */
  takeAll(webhookId: string): number {
    const held = this.#taken.get(webhookId) ?? 0;
    const busy = this.#taken.size + (held === 0 ? 1 : 0);
    const share = Math.min(Math.max(Math.floor(SHARED / busy), 1), PER_ENDPOINT);
    const free = Math.max(Math.min(share - held, CEILING - this.#total), 0);
    this.#add(webhookId, free);
    return free;
  }

  giveBack(webhookId: string, count: number): void {
    this.#add(webhookId, -count);
  }

  #add(webhookId: string, count: number): void {
    const held = (this.#taken.get(webhookId) ?? 0) + count;
    if (held === 0) this.#taken.delete(webhookId);
    else this.#taken.set(webhookId, held);
    this.#total += count;
  }
}
