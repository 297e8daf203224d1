import { isTransient, pause, randomKey, withRetries } from '../retry.ts';
import type { CreatedSession } from '../types.ts';
import { fingerprintOf } from './fingerprint.ts';
import { ItemList } from './item-list.ts';
import { afterListing, errorFrom, hasSameTarget, isIn, looksSame, refusal, verdictOn } from './item-rules.ts';
import { discardUpload, sendItem } from './send-item.ts';
import type { ListedUpload, PickedFile, QueueItem, QueueOptions, QueueSession } from './types.ts';

/** Progress comes far more often than it is worth painting, above all with thousands of files. */
const NOTIFY_EVERY_MS = 50;
const POLLS_AT_ONCE = 12;
const FIRST_POLL_MS = 300;
const SLOWEST_POLL_MS = 5000;
const UNREADABLE = { code: 'UNREADABLE_FILE', message: 'The file could not be read. Choose it again.' };

type Ids = string | readonly string[];

/** Uploads picked files a few at a time. It remembers each across reloads, and shares them with other tabs. */
export class UploadQueue<
  Target = undefined,
  Session extends QueueSession = CreatedSession,
  Result = unknown,
> {
  readonly #options: QueueOptions<Target, Session, Result>;
  readonly #list: ItemList<QueueItem<Target, Session, Result>>;
  readonly #listeners = new Set<() => void>();
  readonly #unread = new Map<string, PickedFile<Target>>();
  readonly #uploads = new Map<string, { control: AbortController; ended: Promise<void> }>();
  readonly #removals = new Map<string, Promise<void>>();
  /** Interrupted uploads that the server has been asked about. */
  readonly #asked = new Set<string | undefined>();
  #isStarted: boolean;
  #isReading = false;
  #isPolling = false;
  #isNoticeDue = false;
  #lastOrder = 0;

  constructor(options: QueueOptions<Target, Session, Result>) {
    this.#options = options;
    this.#isStarted = options.autoStart ?? true;
    this.#list = new ItemList(
      options.name,
      ({ state }) => state !== 'duplicate' && (state !== 'done' || options.rememberDone !== false),
      () => this.#afterOutsideChange(),
    );
    this.#notify();
  }

  /** In the order of picking. It is the same array until something changes, as `useSyncExternalStore` needs. */
  readonly getItems = (): readonly QueueItem<Target, Session, Result>[] => this.#list.all;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  /** Every file is listed and stored before this returns. */
  add(picks: Iterable<PickedFile<Target>>): void {
    const refused = this.#list.all.filter((item) => item.state === 'refused' && !item.fingerprint);
    for (const pick of picks) {
      const { file, target, name = file.name } = pick;
      const item = this.#newItem({ id: randomKey(), name, size: file.size, target, file });
      for (const old of refused) if (looksSame(old, item) && !old.uploadId) this.#list.delete(old.id);
      const reason = this.#options.check?.(item);
      this.#list.save(reason ? { ...item, ...refusal(reason) } : item);
      if (!reason) this.#unread.set(item.id, pick);
    }
    this.#notify();
    void this.#readAll();
  }

  pause(ids: Ids): void {
    for (const item of this.#find(ids)) {
      if (item.isElsewhere || !isIn(item, 'waiting', 'uploading')) continue;
      this.#uploads.get(item.id)?.control.abort();
      this.#save(item.id, { state: 'paused', retrying: undefined });
    }
  }

  /** Carries on with a paused item, tries a failed one or a failed removal again, and sends a duplicate after all. */
  resume(ids: Ids): void {
    for (const item of this.#find(ids)) {
      if (item.state === 'removing') this.remove(item.id);
      else if (item.file && isIn(item, 'paused', 'failed', 'duplicate'))
        this.#save(item.id, { state: 'waiting', error: undefined });
    }
    this.#advance();
  }

  /** Cancels each, has `discard` give up its upload, and takes it off the list. */
  remove(ids: Ids): void {
    for (const { id, uploadId, isUnanswered } of this.#find(ids)) {
      if (!uploadId && !isUnanswered && !this.#uploads.has(id)) this.forget(id);
      else if (!this.#removals.has(id)) this.#removals.set(id, this.#discard(id));
    }
  }

  /** Takes each off the list, and leaves what the server has. */
  forget(ids: Ids): void {
    for (const { id } of this.#find(ids)) {
      this.#uploads.get(id)?.control.abort();
      this.#list.delete(id);
    }
    this.#notify();
  }

  /** For when a destination has moved. A session that is already made stays as it is. */
  move(id: string, changes: { target?: Target; name?: string }): void {
    this.#save(id, changes);
  }

  start(): void {
    this.#isStarted = true;
    this.#advance();
  }

  /** Sends and polls nothing until `start`. Files under way go back to waiting. */
  stop(): void {
    this.#isStarted = false;
    for (const [id, { control }] of this.#uploads) {
      if (!control.signal.aborted) this.#save(id, { state: 'waiting', retrying: undefined });
      control.abort();
    }
  }

  /** Ends this queue as closing the page would. */
  close(): void {
    this.stop();
    this.#list.close();
  }

  /**
   * Brings the queue into line with the server's whole list: uploads from another device appear, and a file that
   * the server has lost is interrupted. If `read` gives nothing, nothing changes.
   */
  async sync(read: () => Promise<ListedUpload<Target, Result>[] | undefined>): Promise<void> {
    const before = new Set(this.#list.all);
    const uploads = await read();
    if (!uploads) return;
    // The list may be older than what has happened to an item since it was asked for.
    const isAtRest = (item: QueueItem<Target, Session, Result>): boolean =>
      before.has(item) &&
      (isIn(item, 'checking', 'done') ||
        (!item.isElsewhere && isIn(item, 'paused', 'failed', 'interrupted', 'refused')));
    const listed = new Map(uploads.map((upload) => [upload.uploadId, upload]));
    const known = new Set([...before, ...this.#list.all].map(({ uploadId }) => uploadId));
    for (const item of this.#list.all) {
      const next = item.uploadId && isAtRest(item) ? afterListing(item, listed.get(item.uploadId)) : item;
      if (next !== item) this.#list.save(next);
    }
    for (const upload of uploads.filter(({ uploadId }) => !known.has(uploadId))) {
      const { uploadId, fileId, name, size, target, fingerprint } = upload;
      // The server lists a session before the page that asked for it learns its id, if it ever does.
      const asker = [...this.#list.all, ...before].find(
        (item) =>
          fingerprint &&
          item.fingerprint === fingerprint &&
          hasSameTarget(item, upload) &&
          !isIn(item, 'duplicate', 'done') &&
          (!item.uploadId || !isAtRest(item)),
      );
      if (asker && (!isAtRest(asker) || this.#list.get(asker.id) !== asker)) continue;
      const item =
        asker ?? this.#newItem({ id: uploadId, name, size, target, fingerprint, state: 'interrupted' });
      this.#list.save(afterListing({ ...item, uploadId, fileId, isUnanswered: false }, upload));
    }
    this.#notify();
  }

  #newItem(
    facts: Partial<QueueItem<Target, Session, Result>> & {
      id: string;
      name: string;
      size: number;
      target: Target;
    },
  ): QueueItem<Target, Session, Result> {
    this.#lastOrder = Math.max(Date.now() * 1000, this.#lastOrder + 1);
    return { state: 'reading', loaded: 0, order: this.#lastOrder, tab: this.#list.tab, ...facts };
  }

  #find(ids: Ids): QueueItem<Target, Session, Result>[] {
    return [ids].flat().flatMap((id) => this.#list.get(id) ?? []);
  }

  #save(id: string, changes: Partial<QueueItem<Target, Session, Result>>): void {
    const item = this.#list.get(id);
    if (item) this.#list.save({ ...item, ...changes });
    this.#notify();
  }

  #settle(id: string, changes: Partial<QueueItem<Target, Session, Result>>): void {
    this.#save(id, { ...changes, retrying: undefined, isElsewhere: false });
    const item = this.#list.get(id);
    if (item && isIn(item, 'done', 'failed', 'refused'))
      queueMicrotask(() => this.#options.onSettled?.(item));
  }

  #notify(): void {
    if (this.#isNoticeDue) return;
    this.#isNoticeDue = true;
    setTimeout(() => {
      this.#isNoticeDue = false;
      this.#advance();
      for (const listener of this.#listeners) listener();
    }, NOTIFY_EVERY_MS);
  }

  #afterOutsideChange(): void {
    for (const [id, { control }] of this.#uploads) {
      const item = this.#list.get(id);
      if (item?.tab !== this.#list.tab || item.state !== 'uploading') control.abort();
    }
    this.#notify();
  }

  /** Starts whatever is due. */
  #advance(): void {
    if (!this.#isStarted) return;
    const { concurrency = 3 } = this.#options;
    for (const item of this.#list.all) {
      if (item.isElsewhere) continue;
      if (item.state === 'removing' && !item.error) this.remove(item.id);
      if (item.state !== 'waiting' || this.#uploads.size >= concurrency || this.#uploads.has(item.id))
        continue;
      const control = new AbortController();
      const ended = this.#upload(item, control.signal).finally(() => {
        this.#uploads.delete(item.id);
        this.#advance();
      });
      this.#uploads.set(item.id, { control, ended });
    }
    void this.#pollAll();
  }

  /** One at a time and in order, so that each is compared with all that came before it. */
  async #readAll(): Promise<void> {
    if (this.#isReading) return;
    this.#isReading = true;
    for (const [id, pick] of this.#unread) {
      this.#unread.delete(id);
      const fingerprint = this.#list.get(id) && (await fingerprintOf(pick.file).catch(() => undefined));
      const item = this.#list.get(id);
      if (item?.state !== 'reading') continue;
      if (fingerprint) this.#admit({ ...item, fingerprint }, pick);
      else this.#save(id, { state: 'refused', error: UNREADABLE });
      this.#advance();
    }
    this.#isReading = false;
  }

  #admit(read: QueueItem<Target, Session, Result>, { keepBoth, replaces }: PickedFile<Target>): void {
    const { id, file, tab, fingerprint } = read;
    const twins = this.#list.all.filter((item) => item.id !== id && looksSame(item, read));
    const same = twins.filter((item) => item.fingerprint === fingerprint);
    const isCounted = (item: typeof read): boolean =>
      isIn(item, 'waiting', 'uploading', 'checking') ||
      (item.state === 'done' && this.#options.rememberDone !== false);
    // One that was cut before it had been read is known only by its name and size.
    const unknown = twins.find((item) => item.state === 'interrupted' && !item.fingerprint);
    if (!keepBoth && same.some(isCounted)) {
      this.#save(id, { state: 'duplicate', fingerprint });
      if (unknown && unknown.id === replaces) this.forget(unknown.id);
      return;
    }
    const stopped = same.find((item) => isIn(item, 'paused', 'failed', 'interrupted', 'refused')) ?? unknown;
    const item = { ...(stopped ?? read), file, tab, fingerprint, isElsewhere: false, error: undefined };
    const makesWay = stopped ? undefined : replaces;
    const others = this.#list.all.filter((other) => ![id, item.id, makesWay].includes(other.id));
    const answer = this.#options.admit?.(item, others);
    if (stopped) this.#list.delete(id);
    this.#list.save({ ...item, ...(answer?.refusal ? refusal(answer.refusal) : { state: 'waiting' }) });
    this.#notify();
    if (!answer?.refusal) this.remove([makesWay, answer?.replaces].flatMap((old) => old ?? []));
  }

  async #upload(item: QueueItem<Target, Session, Result>, signal: AbortSignal): Promise<void> {
    const { id } = item;
    const current = (): typeof item | undefined => {
      const now = this.#list.get(id);
      return now?.tab === this.#list.tab ? now : undefined;
    };
    this.#save(id, { state: 'uploading' });
    // It may need the room that one of them frees.
    const leaving = this.#find([...this.#removals.keys()]).filter((other) => hasSameTarget(other, item));
    await Promise.all(leaving.map((other) => this.#removals.get(other.id)));
    const outcome = await sendItem(this.#options, item, {
      signal,
      current,
      save: (changes) => current() && this.#save(id, changes),
      show: (changes) => {
        const now = current();
        if (now && !signal.aborted) this.#list.show({ ...now, ...changes });
        this.#notify();
      },
    });
    if (!signal.aborted) this.#settle(id, outcome);
  }

  async #discard(id: string): Promise<void> {
    const upload = this.#uploads.get(id);
    upload?.control.abort();
    this.#save(id, { state: 'removing', tab: this.#list.tab, isElsewhere: false, error: undefined });
    await upload?.ended;
    try {
      for (const item of this.#find(id))
        await withRetries(() => discardUpload(this.#options, item), this.#options);
      this.forget(id);
    } catch (error) {
      this.#save(id, { error: errorFrom(error) });
    }
    this.#removals.delete(id);
  }

  /** Asks for verdicts. An interrupted upload is asked about once, as it may have arrived just before the cut. */
  async #pollAll(): Promise<void> {
    if (this.#isPolling || !this.#options.readStatus) return;
    this.#isPolling = true;
    const isDue = (item: QueueItem<Target, Session, Result>): boolean =>
      item.state === 'checking'
        ? // A verdict that is not stored would never reach the tab in charge.
          !item.isElsewhere || this.#options.rememberDone !== false
        : item.state === 'interrupted' && item.session !== undefined && !this.#asked.has(item.uploadId);
    for (let delay = FIRST_POLL_MS, skipped = 0; this.#isStarted; ) {
      const due = this.#list.all.filter(isDue);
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

  /** Gives whether the item needs no further poll. */
  async #poll(item: QueueItem<Target, Session, Result>): Promise<boolean> {
    const isChecking = item.state === 'checking';
    if (!isChecking) this.#asked.add(item.uploadId);
    let verdict: Partial<typeof item> | undefined;
    try {
      const status = await this.#options.readStatus?.(item);
      verdict = status && verdictOn(item, status);
    } catch (error) {
      if (isChecking && !isTransient(error))
        verdict = { state: item.file ? 'failed' : 'interrupted', error: errorFrom(error) };
    }
    if (this.#list.get(item.id) !== item) return true;
    if (!verdict || verdict.state === item.state) return !isChecking;
    this.#settle(item.id, verdict);
    return true;
  }
}
