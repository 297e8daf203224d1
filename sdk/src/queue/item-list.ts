/** A queue's items, kept in step with localStorage. Each has a key of its own, so no tab writes over another's. */
import { randomKey } from '../retry.ts';
import type { ItemState, QueueItem } from './types.ts';

const PREFIX = 'stowage.queue:';
const KEPT_MS = 48 * 3_600_000;
/** About half of what a browser lets a site store. Further items are stored when their turn comes. */
const MOST_STORED = 8000;
const NEEDS_FILE: ItemState[] = ['reading', 'waiting', 'uploading', 'paused', 'failed'];

/** Storage that is blocked or full throws. The queue then works for the life of the page. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/** Reading a stale record erases it. */
function readRecord<Item>(key: string): Item | undefined {
  return withStorage((storage) => {
    const record = JSON.parse(storage.getItem(key) ?? 'null');
    if (record && Date.now() - record.savedAt < KEPT_MS) return record.item;
    storage.removeItem(key);
  });
}

export class ItemList<Item extends QueueItem<unknown, unknown>> {
  readonly tab = randomKey();
  readonly #prefix: string | undefined;
  readonly #isStored: (item: Item) => boolean;
  readonly #onOutsideChange: () => void;
  readonly #items = new Map<string, Item>();
  readonly #storedIds = new Set<string>();
  readonly #openTabs = new Set<string>();
  readonly #closing = new AbortController();
  #holdsLock = false;
  #lastOrder = 0;
  #sorted: readonly Item[] | undefined;

  constructor(name: string | undefined, isStored: (item: Item) => boolean, onOutsideChange: () => void) {
    this.#prefix = name && `${PREFIX}${encodeURIComponent(name)}:`;
    this.#isStored = isStored;
    this.#onOutsideChange = onOutsideChange;
    if (!name) return;
    this.#loadAll();
    const { signal } = this.#closing;
    const onStorage = ({ key }: StorageEvent): void => {
      if (!key || !this.#prefix || !key.startsWith(this.#prefix)) return;
      this.#load(key.slice(this.#prefix.length));
      onOutsideChange();
    };
    // A page that comes back from the browser's history has missed its events.
    const onShow = ({ persisted }: PageTransitionEvent): void => {
      if (!persisted) return;
      this.#loadAll();
      onOutsideChange();
    };
    globalThis.addEventListener?.('storage', onStorage, { signal });
    globalThis.addEventListener?.('pageshow', onShow, { signal });
  }

  get all(): readonly Item[] {
    this.#sorted ??= [...this.#items.values()].sort((a, b) => a.order - b.order);
    return this.#sorted;
  }

  get(id: string): Item | undefined {
    return this.#items.get(id);
  }

  /** What a new item needs to stand at the end of the list. */
  newPlace(): Pick<Item, 'order' | 'tab' | 'loaded'> {
    this.#lastOrder = Math.max(Date.now() * 1000, this.#lastOrder + 1);
    return { order: this.#lastOrder, tab: this.tab, loaded: 0 };
  }

  /** In this page only. */
  show(item: Item): void {
    this.#items.set(item.id, item);
    this.#sorted = undefined;
  }

  save(item: Item): void {
    this.show(item);
    if (!this.#prefix || this.#closing.signal.aborted) return;
    if (!this.#isStored(item)) {
      this.#erase(item.id);
    } else if (this.#storedIds.has(item.id) || this.#storedIds.size < MOST_STORED) {
      if (item.file || item.isFromUrl || item.state === 'removing') this.#holdLock();
      const { file, retrying, isElsewhere, loaded, ...lasting } = item;
      withStorage((storage) => {
        storage.setItem(this.#prefix + item.id, JSON.stringify({ savedAt: Date.now(), item: lasting }));
        this.#storedIds.add(item.id);
      });
    }
  }

  delete(id: string): void {
    this.#items.delete(id);
    this.#sorted = undefined;
    this.#erase(id);
  }

  close(): void {
    this.#closing.abort();
  }

  #erase(id: string): void {
    if (this.#storedIds.delete(id)) withStorage((storage) => storage.removeItem(this.#prefix + id));
  }

  #loadAll(): void {
    const prefix = this.#prefix as string;
    const ids = new Set(this.#storedIds);
    for (const key of withStorage(Object.keys) ?? []) {
      if (key.startsWith(prefix)) ids.add(key.slice(prefix.length));
      // So that the names in a queue that is never opened again do not stay on a shared computer.
      else if (key.startsWith(PREFIX)) readRecord(key);
    }
    for (const id of ids) this.#load(id);
  }

  #load(id: string): void {
    const stored = readRecord<Item>(this.#prefix + id);
    if (!stored) {
      if (this.#storedIds.has(id)) this.delete(id);
      return;
    }
    this.#storedIds.add(id);
    const { file, loaded = 0 } = (stored.tab === this.tab && this.get(id)) || {};
    const item = {
      ...stored,
      file,
      loaded: ['checking', 'done'].includes(stored.state) ? stored.size : loaded,
    };
    if (item.tab === this.tab || ['done', 'refused', 'interrupted'].includes(item.state)) this.show(item);
    else if (this.#watch(item.tab)) this.show({ ...item, isElsewhere: true });
    else this.#showAbandoned(item);
  }

  #showAbandoned(item: Item): void {
    const state = NEEDS_FILE.includes(item.state) ? 'interrupted' : item.state;
    this.show({ ...item, state, isElsewhere: false });
  }

  /** The browser frees a tab's lock however the tab ends, which tells the others. */
  #holdLock(): void {
    if (this.#holdsLock) return;
    this.#holdsLock = true;
    const closed = new Promise((resolve) => this.#closing.signal.addEventListener('abort', resolve));
    globalThis.navigator?.locks?.request(PREFIX + this.tab, () => closed).catch(() => undefined);
  }

  /** Whether the tab may still be open. Pages served over HTTP have no locks, and take it for closed. */
  #watch(tab: string): boolean {
    const locks = globalThis.navigator?.locks;
    if (!locks || this.#openTabs.has(tab)) return locks !== undefined;
    this.#openTabs.add(tab);
    const onClosed = (): void => {
      this.#openTabs.delete(tab);
      for (const item of this.all) if (item.tab === tab && item.isElsewhere) this.#showAbandoned(item);
      this.#onOutsideChange();
    };
    locks.request(PREFIX + tab, { mode: 'shared', signal: this.#closing.signal }, onClosed).catch(onClosed);
    return true;
  }
}
