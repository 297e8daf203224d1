/**
 * Decides whose task runs next, within a number of slots and a budget of memory. Room for one ordinary task is kept
 * from any one workspace, and from all large tasks together, so a small thumbnail never waits for either.
 */
import { ApiError } from '../../../contract/errors.ts';
import { SECOND } from '../../../platform/clock.ts';

const MAX_WAITING = { inLane: 200, inAll: 2000 };
/** Under the minute after which proxies give up. */
const MAX_WAIT_MS = 45 * SECOND;
const RETRY_SECONDS = 5;

export interface Claim {
  workspaceId: string;
  memory: number;
  /** Background work, which waits for as long as it takes. The job queue bounds how much there is. */
  isPatient?: boolean;
}

interface Ticket extends Claim {
  lane: Lane;
  start(): void;
  hasOvertaken?: boolean;
}

/** A workspace has one for its ordinary tasks, and one for its large ones. */
interface Lane {
  key: string;
  waiting: Ticket[];
  /** Lanes go in the order of this time, which each task puts off by as long as it ran. */
  dueAt: number;
}

function busy(): ApiError {
  const message = 'Too many pictures are waiting to be made. Try again shortly.';
  return new ApiError('UNAVAILABLE', message, { retryAfterSeconds: RETRY_SECONDS });
}

export class Turns {
  readonly #slots: number;
  readonly #budget: number;
  readonly #ordinary: number;
  readonly #lanes = new Map<string, Lane>();
  #running: Ticket[] = [];

  /** `ordinary` is the memory of an ordinary task. A claim may be for all the rest of the budget. */
  constructor({ slots, budget, ordinary }: { slots: number; budget: number; ordinary: number }) {
    this.#slots = slots;
    this.#budget = budget;
    this.#ordinary = ordinary;
  }

  get spareMemory(): number {
    return this.#budget - memoryOf(this.#running);
  }

  async run<Result>(claim: Claim, work: () => Promise<Result>): Promise<Result> {
    const ticket = await this.#wait(claim);
    const startedAt = performance.now();
    try {
      return await work();
    } finally {
      const now = performance.now();
      ticket.lane.dueAt = Math.max(ticket.lane.dueAt, now) + (now - startedAt);
      this.#running = this.#running.filter((other) => other !== ticket);
      this.#startNext();
    }
  }

  #wait(claim: Claim): Promise<Ticket> {
    const key = `${claim.workspaceId} ${claim.memory > this.#ordinary}`;
    const lane = this.#lanes.get(key) ?? { key, waiting: [], dueAt: performance.now() };
    const inAll = [...this.#lanes.values()].reduce((sum, { waiting }) => sum + waiting.length, 0);
    // However many others wait, a workspace with nothing waiting is let in.
    const isFull = lane.waiting.length >= (inAll >= MAX_WAITING.inAll ? 1 : MAX_WAITING.inLane);
    if (isFull && !claim.isPatient) throw busy();
    this.#lanes.set(key, lane);

    return new Promise((resolve, reject) => {
      const giveUp = (): void => {
        lane.waiting = lane.waiting.filter((other) => other !== ticket);
        reject(busy());
        this.#startNext();
      };
      const timer = claim.isPatient ? undefined : setTimeout(giveUp, MAX_WAIT_MS);
      const start = (): void => {
        clearTimeout(timer);
        resolve(ticket);
      };
      const ticket: Ticket = { ...claim, lane, start };
      lane.waiting.push(ticket);
      this.#startNext();
    });
  }

  #startNext(): void {
    for (let next = this.#pick(); next; next = this.#pick()) {
      next.lane.waiting.shift();
      this.#running.push(next);
      next.start();
    }
    for (const lane of this.#lanes.values()) {
      if (lane.waiting.length === 0 && !this.#running.some((ticket) => ticket.lane === lane))
        this.#lanes.delete(lane.key);
    }
  }

  #pick(): Ticket | undefined {
    const lanes = [...this.#lanes.values()].sort((left, right) => left.dueAt - right.dueAt);
    const [first, ...later] = lanes.flatMap(({ waiting }) => waiting[0] ?? []);
    if (first === undefined || this.#allows([...this.#running, first])) return first;
    // Others may pass it, as long as they leave it room for when the earlier tasks have ended.
    const overtakers = this.#running.filter((ticket) => ticket.hasOvertaken);
    const next = later.find(
      (ticket) => this.#allows([...this.#running, ticket]) && this.#allows([...overtakers, first, ticket]),
    );
    if (next) next.hasOvertaken = true;
    return next;
  }

  #allows(together: Ticket[]): boolean {
    const leaveRoom = (some: Ticket[]): boolean =>
      some.length < this.#slots && memoryOf(some) + this.#ordinary <= this.#budget;
    return (
      together.length <= this.#slots &&
      memoryOf(together) <= this.#budget &&
      leaveRoom(together.filter(({ memory }) => memory > this.#ordinary)) &&
      together.every(({ workspaceId }) =>
        leaveRoom(together.filter((other) => other.workspaceId === workspaceId)),
      )
    );
  }
}

function memoryOf(tickets: Ticket[]): number {
  return tickets.reduce((sum, { memory }) => sum + memory, 0);
}
