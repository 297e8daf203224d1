/** What Node spends on a chunk beside its bytes. Without it, a body sent a byte at a time would look small. */
const CHUNK_OVERHEAD = 256;

export interface UnfinishedBody {
  /** Whose share it counts against. */
  sender: string;
  /** Called when it has lost its place. It must let go of its chunks. */
  drop(): void;
}

function largest<Key>(sizes: Map<Key, number>): Key {
  return [...sizes].reduce((most, entry) => (entry[1] > most[1] ? entry : most))[0];
}

/**
 * Bounds the memory of all the bodies that are still arriving. When it is full, newcomers are not refused, since
 * stalled senders could then lock everybody out. The sender that holds the most loses its largest body.
 */
export class BodyBudget {
  readonly #bodiesOf = new Map<string, Map<UnfinishedBody, number>>();
  readonly #heldBy = new Map<string, number>();
  #free: number;

  constructor(bytes: number) {
    this.#free = bytes;
  }

  hold(body: UnfinishedBody, chunk: Buffer): void {
    const cost = chunk.length + CHUNK_OVERHEAD;
    const bodies = this.#bodiesOf.get(body.sender) ?? new Map<UnfinishedBody, number>();
    this.#bodiesOf.set(body.sender, bodies.set(body, (bodies.get(body) ?? 0) + cost));
    this.#count(body.sender, cost);
    while (this.#free < 0) {
      const loser = largest(this.#bodiesOf.get(largest(this.#heldBy)) ?? bodies);
      this.release(loser);
      loser.drop();
    }
  }

  release(body: UnfinishedBody): void {
    const bodies = this.#bodiesOf.get(body.sender);
    const held = bodies?.get(body);
    if (bodies === undefined || held === undefined) return;
    bodies.delete(body);
    this.#count(body.sender, -held);
    if (bodies.size > 0) return;
    this.#bodiesOf.delete(body.sender);
    this.#heldBy.delete(body.sender);
  }

  #count(sender: string, bytes: number): void {
    this.#free -= bytes;
    this.#heldBy.set(sender, (this.#heldBy.get(sender) ?? 0) + bytes);
  }
}
