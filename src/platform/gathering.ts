/** What happens too often for a write each is counted in memory, and each process saves its own counts in batches. */
import { SECOND } from './clock.ts';
import type { Database } from './database/database.ts';
import type { Services } from './services.ts';
import { type SingleFlight, singleFlight } from './single-flight.ts';

export const SAVE_GATHERED_EVERY_MS = 5 * SECOND;

export class Gathering<Held> {
  static readonly #all: Pick<Gathering<unknown>, 'save'>[] = [];
  readonly #byDatabase = new WeakMap<Database, { held: Held; saving: SingleFlight }>();

  /** `what` is for the log. If `write` throws, it must leave what is unsaved in `held`. */
  constructor(
    private readonly what: string,
    private readonly create: () => Held,
    private readonly write: (services: Services, held: Held) => Promise<void>,
  ) {
    Gathering.#all.push(this);
  }

  static async saveAll(services: Services): Promise<void> {
    for (const gathering of Gathering.#all) await gathering.save(services);
  }

  held(services: Services): Held {
    return this.#of(services).held;
  }

  /** Never rejects: a failure is logged, and the counts wait for the next time. */
  save(services: Services): Promise<void> {
    const { saving } = this.#of(services);
    saving.trigger();
    return saving.idle();
  }

  #of(services: Services): { held: Held; saving: SingleFlight } {
    const known = this.#byDatabase.get(services.db);
    if (known) return known;
    const held = this.create();
    const saving = singleFlight(
      () => this.write(services, held),
      (err) => services.log.warn({ err }, `Could not save ${this.what} yet`),
    );
    this.#byDatabase.set(services.db, { held, saving });
    return { held, saving };
  }
}
