import { isTransient, pause } from '../retry.ts';
import type { ItemList } from './item-list.ts';
import { type Change, errorFrom, verdictOn } from './item-rules.ts';
import type { QueueItem, QueueOptions } from './types.ts';

const POLLS_AT_ONCE = 12;
const FIRST_POLL_MS = 300;
const SLOWEST_POLL_MS = 5000;

/** Asks the server what has become of the uploads that it is checking. */
export class VerdictPoller<Target, Session, Result> {
  /** An interrupted upload is asked about once, as it may have arrived just before the cut. */
  readonly #asked = new Set<string | undefined>();
  #isPolling = false;

  constructor(
    private readonly options: QueueOptions<Target, Session, Result>,
    private readonly list: ItemList<QueueItem<Target, Session, Result>>,
    private readonly onVerdict: (id: string, verdict: Change<Result>) => void,
  ) {}

  /** Ends when no verdict is due. A call while it runs does nothing. */
  async pollWhile(isWanted: () => boolean): Promise<void> {
    if (this.#isPolling || !this.options.readStatus) return;
    this.#isPolling = true;
    for (let delay = FIRST_POLL_MS, skipped = 0; isWanted(); ) {
      const due = this.list.all.filter((item) => this.#isDue(item));
      if (due.length === 0) break;
      // In turns, so that a few slow scans do not hide the verdicts behind them.
      const batch = due.slice(skipped, skipped + POLLS_AT_ONCE);
      const settled = (await Promise.all(batch.map((item) => this.#poll(item)))).filter(Boolean).length;
      skipped = skipped + POLLS_AT_ONCE < due.length ? skipped + batch.length - settled : 0;
      delay = settled > 0 ? FIRST_POLL_MS : Math.min(delay * 1.3, SLOWEST_POLL_MS);
      if (settled < batch.length) await pause(delay);
    }
    this.#isPolling = false;
  }

  #isDue({ state, session, uploadId, isElsewhere }: QueueItem<Target, Session, Result>): boolean {
    if (state === 'interrupted') return session !== undefined && !this.#asked.has(uploadId);
    // A verdict that is not stored would never reach the tab in charge.
    return state === 'checking' && (!isElsewhere || (this.options.rememberDone ?? true) === true);
  }

  /** Gives whether the item needs no further poll. */
  async #poll(item: QueueItem<Target, Session, Result>): Promise<boolean> {
    const isChecking = item.state === 'checking';
    if (!isChecking) this.#asked.add(item.uploadId);
    let verdict: Change<Result> | undefined;
    try {
      const status = await this.options.readStatus?.(item);
      verdict = status && verdictOn(item, status);
    } catch (error) {
      if (isChecking && !isTransient(error))
        verdict = { state: item.file ? 'failed' : 'interrupted', error: errorFrom(error) };
    }
    if (this.list.get(item.id) !== item) return true;
    if (!verdict || verdict.state === item.state) return !isChecking;
    this.onVerdict(item.id, verdict);
    return true;
  }
}
