/**
 * Sends what the rows say is owed. A commit wakes the endpoints that it gave work to, and a poll finds retries
 * and lapsed leases. Deliveries are not queue jobs, because a queue is one line: here each endpoint has its own
 * slots, so a backlog at one is never in front of another.
 *
 * Claims and outcomes are each written in batches, one transaction at a time, so delivery holds at most two
 * database connections. A batch that cannot be written is dropped: its leases lapse and it is sent again.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../../platform/clock.ts';
import { errorMessage, UnavailableError } from '../../../platform/failures.ts';
import { newId } from '../../../platform/ids.ts';
import type { Services } from '../../../platform/services.ts';
import { type SingleFlight, singleFlight } from '../../../platform/single-flight.ts';
import { attemptDelivery, type Claim, type Outcome } from './attempt-delivery.ts';
import { claimDue, releaseLeases, renewLeases, selectWebhooksWithWork } from './leases.ts';
import { recordOutcome } from './record-outcome.ts';
import { Sender } from './sender.ts';
import { Slots } from './slots.ts';

const POLL_MS = 500;
const ENDPOINTS_PER_CLAIM = 25;
/** A failure keeps its slot this long, or a backlog at a closed port would be retried as fast as the CPU allows. */
const FAILURE_PACE_MS = 250;
/** A longer gap between two looks at the clock means that it was set forward, or that the machine slept. */
const CLOCK_JUMP_MS = 5 * SECOND;
const GRACE_MS = 3 * SECOND;
const WARN_EVERY_MS = 30 * SECOND;

export class Dispatcher {
  readonly #services: Services;
  readonly #workerId = newId();
  readonly #sender: Sender;
  readonly #slots = new Slots();
  /** Endpoints that may have due deliveries, in the order of their turns. */
  readonly #waiting = new Set<string>();
  /** Attempts by delivery id, until their outcomes are written. */
  readonly #running = new Map<string, Promise<unknown>>();
  readonly #outcomes: { outcome: Outcome; done(): void }[] = [];
  readonly #polling = this.#flight(() => this.#poll());
  readonly #claiming = this.#flight(() => this.#claim());
  readonly #recording = this.#flight(() => this.#record());
  #state: 'new' | 'working' | 'finishing' | 'stopped' = 'new';
  #timer: NodeJS.Timeout | undefined;
  #quietUntil = 0;
  #lastLookAt = Number.POSITIVE_INFINITY;
  #claimsResumeAt = 0;

  constructor(services: Services) {
    this.#services = services;
    this.#sender = new Sender(services.settings);
  }

  start(): void {
    this.#timer = setInterval(this.#polling.trigger, POLL_MS).unref();
    this.#polling.trigger();
  }

  wake(webhookId: string): void {
    this.#waiting.add(webhookId);
    this.#claiming.trigger();
  }

  /** Attempts that outlast a short grace are cut off and handed back, and do not count as failures. */
  async stop(): Promise<void> {
    this.#state = 'finishing';
    clearInterval(this.#timer);
    const finished = this.#claiming
      .idle()
      .then(() => Promise.all([...this.#running.values(), this.#polling.idle()]));
    await Promise.race([finished, sleep(GRACE_MS, undefined, { ref: false })]);
    const wasCutShort = this.#running.size > 0;
    this.#state = 'stopped';
    await this.#sender.close();
    await this.#recording.idle();
    if (wasCutShort) await releaseLeases(this.#services, this.#workerId).catch((error) => this.#warn(error));
  }

  async #poll(): Promise<void> {
    const { db, clock } = this.#services;
    // A SQLite file has one server, so any lease found at the start was held by a process that is gone.
    if (this.#state === 'new' && db.kind === 'sqlite') await releaseLeases(this.#services);
    if (this.#state === 'new') this.#state = 'working';
    await this.#keepLeasesOverClockJump();
    for (const { id } of await selectWebhooksWithWork(db, { now: clock.now() })) this.wake(id);
  }

  /** A jump ends every lease at once. Each worker renews its own, and leaves the others time to do the same. */
  async #keepLeasesOverClockJump(): Promise<void> {
    const { db, clock } = this.#services;
    const gap = clock.now() - this.#lastLookAt;
    this.#lastLookAt = clock.now();
    if (gap < CLOCK_JUMP_MS || db.kind === 'sqlite') return;
    this.#claimsResumeAt = performance.now() + 3 * POLL_MS;
    await renewLeases(this.#services, this.#workerId, [...this.#running.keys()]);
  }

  async #claim(): Promise<void> {
    await this.#keepLeasesOverClockJump();
    if (this.#state !== 'working' || performance.now() < this.#claimsResumeAt) return;
    const turns = this.#nextTurns();
    if (turns.size === 0) return;
    this.#claiming.trigger();
    let claims: Claim[] = [];
    try {
      claims = await this.#services.db.transaction(async (tx) => {
        const taken: Claim[] = [];
        for (const [id, limit] of turns)
          taken.push(...(await claimDue(this.#services, tx, this.#workerId, id, limit)));
        return taken;
      });
    } finally {
      // One that is running here already has only had its lapsed lease renewed.
      claims = claims.filter(({ delivery }) => !this.#running.has(delivery.id));
      for (const [id, limit] of turns) {
        const unused = limit - claims.filter(({ webhook }) => webhook.id === id).length;
        this.#slots.giveBack(id, unused);
        if (unused === 0) this.#waiting.add(id);
      }
    }
    for (const claim of claims) void this.#run(claim);
  }

  /** The next endpoints that have free slots, with how many were taken for each. */
  #nextTurns(): Map<string, number> {
    const turns = new Map<string, number>();
    for (const id of this.#waiting) {
      const limit = this.#slots.takeAll(id);
      if (limit === 0) continue;
      this.#waiting.delete(id);
      if (turns.set(id, limit).size === ENDPOINTS_PER_CLAIM) break;
    }
    return turns;
  }

  async #run(claim: Claim): Promise<void> {
    const attempt = this.#attempt(claim).catch((error) => this.#warn(error));
    this.#running.set(claim.delivery.id, attempt);
    const succeeded = await attempt;
    this.#running.delete(claim.delivery.id);
    if (!succeeded) await sleep(FAILURE_PACE_MS, undefined, { ref: false });
    this.#slots.giveBack(claim.webhook.id, 1);
    this.#claiming.trigger();
  }

  async #attempt(claim: Claim): Promise<boolean> {
    if (this.#isStopped()) return false;
    const outcome = await attemptDelivery(this.#services, this.#sender, claim);
    if (this.#isStopped()) return false;
    await new Promise<void>((done) => {
      this.#outcomes.push({ outcome, done });
      this.#recording.trigger();
    });
    return outcome.error === null;
  }

  async #record(): Promise<void> {
    // In one order everywhere, so that workers do not deadlock on endpoints' rows.
    const batch = this.#outcomes
      .splice(0)
      .sort((a, b) => a.outcome.webhook.id.localeCompare(b.outcome.webhook.id));
    try {
      await this.#services.db.transaction(async (tx) => {
        for (const { outcome } of batch) await recordOutcome(this.#services, tx, this.#workerId, outcome);
      });
    } finally {
      for (const { done } of batch) done();
    }
  }

  #isStopped(): boolean {
    return this.#state === 'stopped';
  }

  #flight(task: () => Promise<void>): SingleFlight {
    return singleFlight(task, (error) => this.#warn(error));
  }

  #warn(error: unknown): void {
    const { log } = this.#services;
    if (this.#isStopped() || performance.now() < this.#quietUntil) return;
    this.#quietUntil = performance.now() + WARN_EVERY_MS;
    if (error instanceof UnavailableError)
      log.warn({ cause: errorMessage(error) }, 'Webhook delivery is waiting for the database');
    else log.error({ err: error }, 'Webhook delivery failed, and will be tried again');
  }
}
