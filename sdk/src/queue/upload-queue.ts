import { randomKey, withRetries } from '../retry.ts';
import type { CreatedSession } from '../types.ts';
import { fingerprintOf } from './fingerprint.ts';
import { ItemList } from './item-list.ts';
import { errorFrom, hasSameTarget, isIn, looksSame, refusal } from './item-rules.ts';
import { mergeListing } from './merge-listing.ts';
import { discardUpload, sendItem } from './send-item.ts';
import type { ListedUpload, PickedFile, QueueItem, QueueOptions, QueueSession } from './types.ts';
import { VerdictPoller } from './verdict-poller.ts';

/** Progress comes far more often than it is worth painting, above all with thousands of files. */
const NOTIFY_EVERY_MS = 50;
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
  readonly #removals = new Set<string>();
  readonly #verdicts: VerdictPoller<Target, Session, Result>;
  #isStarted: boolean;
  #isReading = false;
  #isNoticeDue = false;

  constructor(options: QueueOptions<Target, Session, Result>) {
    this.#options = options;
    this.#isStarted = options.autoStart ?? true;
    this.#list = new ItemList(
      options.name,
      ({ state }) => state !== 'duplicate' && (state !== 'done' || (options.rememberDone ?? true) === true),
      () => this.#afterOutsideChange(),
    );
    this.#verdicts = new VerdictPoller(options, this.#list, (id, verdict) => this.#settle(id, verdict));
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
      const item = {
        ...this.#list.newPlace(),
        id: randomKey(),
        name,
        size: file.size,
        target,
        file,
        state: 'reading' as const,
      };
      for (const old of refused) if (looksSame(old, item) && !old.uploadId) this.#list.delete(old.id);
      const reason = this.#options.check?.(item);
      this.#list.save(reason ? { ...item, ...refusal(reason) } : item);
      if (!reason) this.#unread.set(item.id, pick);
    }
    this.#notify();
    void this.#readAll();
  }

  /** Lists an upload from a URL that has been started, and waits for its verdict. */
  follow(upload: { uploadId: string; fileId?: string; name: string; target: Target }): void {
    const id = randomKey();
    this.#list.save({ ...this.#list.newPlace(), ...upload, id, size: 0, state: 'checking', isFromUrl: true });
    this.#notify();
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
      else if (!this.#removals.has(id)) void this.#discard(id);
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
    if (uploads) mergeListing(this.#list, before, uploads);
    this.#notify();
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
    const leaving = this.#list.all.filter((item) => item.state === 'removing' && !item.error);
    this.remove(leaving.filter((item) => !item.isElsewhere).map(({ id }) => id));
    for (const item of this.#list.all) {
      if (this.#uploads.size >= concurrency) break;
      if (item.state !== 'waiting' || item.isElsewhere || this.#uploads.has(item.id)) continue;
      // It may need the room that a removal frees.
      if (leaving.some((other) => hasSameTarget(other, item))) continue;
      const control = new AbortController();
      const ended = this.#upload(item, control.signal).finally(() => {
        this.#uploads.delete(item.id);
        this.#advance();
      });
      this.#uploads.set(item.id, { control, ended });
    }
    void this.#verdicts.pollWhile(() => this.#isStarted);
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
    // A callback may pause or remove the item, so none runs before this upload is on record.
    await Promise.resolve();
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
    this.#removals.add(id);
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
}
