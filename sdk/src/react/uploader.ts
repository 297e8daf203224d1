/** What stands between a person and the queue: a route's rules, previews, callbacks and what to announce. */
import type { Picked } from '../browser/picked-files.ts';
import type { UploadClient } from '../browser/upload-client.ts';
import { contentTypeOf } from '../content-type.ts';
import { isIn } from '../queue/item-rules.ts';
import type { QueueItem } from '../queue/types.ts';
import { UploadQueue } from '../queue/upload-queue.ts';
import { pause } from '../retry.ts';
import type { RouteSession } from '../router/route-uploads.ts';
import { faultOf, type RouteRules } from '../router/rules.ts';
import { goesInParts } from '../transfer/send-bytes.ts';
import { usableLocale, Wording } from './messages.ts';
import type { ListedFile, UploaderOptions } from './types.ts';

const MAX_PREVIEW_BYTES = 20 * 1024 ** 2;
/** After this, files go without the route's rules, and the server alone refuses them. */
const RULES_WAIT_MS = 3000;
const MOST_PROBLEMS_ANNOUNCED = 3;

type Target = { input?: unknown };
type Item = QueueItem<Target, RouteSession>;

export type Settings = UploaderOptions & { input?: unknown; name?: string };

export interface UploaderState {
  files: ListedFile[];
  /** Files are on their way, or being checked. */
  isBusy: boolean;
  rules: RouteRules | undefined;
  wording: Wording;
  /** For a live region. */
  announcement: string;
}

/** Files that were picked together, and the results so far. */
interface Batch {
  files: Set<File | undefined>;
  results: Map<File | undefined, unknown>;
  end(): void;
}

export function isOnItsWay(file: Pick<Item, 'state' | 'isElsewhere'>): boolean {
  return !file.isElsewhere && isIn(file, 'reading', 'waiting', 'uploading', 'paused', 'checking');
}

function previewOf({ file, name, size }: Item): string | undefined {
  const isPicture = (contentTypeOf(name) ?? file?.type)?.startsWith('image/');
  return file && isPicture && size <= MAX_PREVIEW_BYTES ? URL.createObjectURL(file) : undefined;
}

/** Making one does nothing, so a server may render it. `open` brings it to life. */
export class Uploader {
  readonly #client: UploadClient;
  readonly #route: string;
  readonly #listeners = new Set<() => void>();
  readonly #batches = new Set<Batch>();
  readonly #unreadable = new WeakSet<File>();
  #settings: Settings;
  #state: UploaderState;
  #queue: UploadQueue<Target, RouteSession> | undefined;
  #rows = new Map<string, { item: Item; file: ListedFile }>();
  /** Picks whose files are not listed yet. */
  #picking = 0;
  #doneSinceIdle = 0;

  constructor(client: UploadClient, route: string, settings: Settings) {
    this.#client = client;
    this.#route = route;
    this.#settings = settings;
    const wording = new Wording(settings.messages, usableLocale(settings.locale));
    this.#state = { files: [], isBusy: false, rules: undefined, wording, announcement: '' };
  }

  readonly getState = (): UploaderState => this.#state;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  configure(settings: Settings): void {
    this.#settings = settings;
    const wording = new Wording(
      settings.messages,
      usableLocale(settings.locale ?? document.documentElement.lang),
    );
    if (JSON.stringify(wording) !== JSON.stringify(this.#state.wording)) this.#refresh({ wording });
  }

  /** Gives the function that closes it, which leaves unfinished files to be carried on later. */
  open(): () => void {
    const { storageKey, name, transfer } = this.#settings;
    const queue = new UploadQueue<Target, RouteSession>({
      ...transfer,
      ...this.#client.callbacks(this.#route),
      name: storageKey === false ? undefined : [location.pathname, this.#route, name, storageKey].join(' '),
      rememberDone: 'page',
      check: (item) => this.#faultOf(item),
      admit: (item, others) => this.#admit(item, others),
    });
    this.#queue = queue;
    const unsubscribe = queue.subscribe(() => this.#refresh());
    const warn = (event: Event): void => {
      if (this.#state.files.some((file) => isOnItsWay(file) && file.state !== 'checking'))
        event.preventDefault();
    };
    addEventListener('beforeunload', warn);
    void this.#loadRules();
    return () => {
      removeEventListener('beforeunload', warn);
      unsubscribe();
      queue.close();
      this.#queue = undefined;
      this.#refresh();
    };
  }

  /** Gives the results of the files that passed, once all have settled. `again` is the row that asked for the file. */
  async add(picking: Picked | Promise<Picked>, again?: string): Promise<unknown[]> {
    const target = (again && this.#rows.get(again)?.item.target) || { input: this.#settings.input };
    this.#picking++;
    this.#refresh();
    const [picked] = await Promise.all([picking, Promise.race([this.#loadRules(), pause(RULES_WAIT_MS)])]);
    const unreadable = picked.unreadable.map((path) => ({ file: new File([], path), path }));
    for (const { file } of unreadable) this.#unreadable.add(file);
    const picks = [...picked.files, ...unreadable];
    const replaces = picks.length === 1 ? again : undefined;
    const isSingle = this.#state.rules?.maxFiles === 1;
    this.#queue?.forget(
      this.#idsOf((file) => file.state === 'duplicate' || (isSingle && file.state === 'refused')),
    );
    this.#queue?.add(picks.map(({ file, path }) => ({ file, name: path, target, replaces })));
    this.#picking--;
    return new Promise((resolve) => {
      const files = picks.map(({ file }) => file);
      const results: Batch['results'] = new Map();
      const end = (): void =>
        resolve(files.filter((file) => results.has(file)).map((file) => results.get(file)));
      this.#batches.add({ files: new Set(files), results, end });
      this.#refresh();
    });
  }

  readonly pause = (id: string): void => {
    this.#queue?.pause(id);
    this.#refresh();
  };

  /** Carries on with a paused file, or tries a failed one again. */
  readonly resume = (id: string): void => {
    if (this.#rows.get(id)?.file.state !== 'duplicate') this.#queue?.resume(id);
    this.#refresh();
  };

  /** Cancels a file on its way. A finished one is deleted if the route has `onRemove`. */
  readonly remove = (id: string): void => {
    const hasFailedToGo = this.#rows.get(id)?.item.state === 'removing';
    this.#queue?.[hasFailedToGo ? 'forget' : 'remove'](id);
    this.#refresh();
  };

  /** Empties the list. Nothing finished is deleted, since a form is also reset after it has been sent. */
  readonly clear = (): void => {
    this.#queue?.forget(this.#idsOf((file) => file.state === 'done'));
    this.#queue?.remove(this.#idsOf((file) => !file.isElsewhere));
    this.#refresh();
  };

  #idsOf(isWanted: (file: ListedFile) => boolean): string[] {
    return this.#state.files.filter(isWanted).map(({ id }) => id);
  }

  async #loadRules(): Promise<void> {
    // If this fails, so will the upload, which shows the reason.
    const rules = await this.#client.rules(this.#route).catch(() => undefined);
    if (rules && rules !== this.#state.rules) this.#refresh({ rules });
  }

  /** Our refusals are codes, which get their words when they are shown. */
  #faultOf({ name, size, file }: Item): string | undefined {
    if (file && this.#unreadable.has(file)) return 'UNREADABLE_FILE';
    return faultOf(this.#state.rules ?? { canRemove: false }, { name, size, type: file?.type });
  }

  #admit(item: Item, others: Item[]): { refusal?: string; replaces?: string } | undefined {
    const { maxFiles = Number.POSITIVE_INFINITY } = this.#state.rules ?? {};
    const held = others.filter(
      (other) => !other.isElsewhere && !isIn(other, 'reading', 'refused', 'duplicate', 'removing'),
    );
    const [old] = held;
    if (!old || held.length < maxFiles) return undefined;
    const cameTogether = [...this.#batches].some(({ files }) => files.has(item.file) && files.has(old.file));
    if (maxFiles > 1 || cameTogether) return { refusal: 'count' };
    // Removing might delete it, and the new one has yet to pass its checks.
    if (old.state === 'done') this.#queue?.forget(old.id);
    return { replaces: old.id };
  }

  #isShown({ id, state, error, file }: Item): boolean {
    if (state === 'removing') return Boolean(error && this.#state.rules?.canRemove);
    const before = this.#rows.get(id)?.file;
    // A refusal is news only in the page that waited for it.
    return state !== 'refused' || Boolean(file ?? (before && !before.isElsewhere));
  }

  #describe(item: Item): ListedFile {
    const { id, name, size, loaded, file, fileId, result, retrying, isElsewhere } = item;
    const state = item.state === 'removing' ? 'failed' : item.state;
    const previewUrl = this.#rows.get(id)?.file.previewUrl ?? previewOf(item);
    const listed: ListedFile = {
      id,
      name,
      size,
      state,
      loaded,
      canPause: state === 'uploading' && !isElsewhere && goesInParts(size, this.#settings.transfer),
      file,
      previewUrl,
      fileId,
      result,
      retrying,
      isElsewhere,
    };
    if (state === 'done') listed.value = item.session?.ticket;
    if (item.error && state !== 'interrupted') {
      const error = {
        ...item.error,
        code: item.error.code === 'REFUSED' ? item.error.message : item.error.code,
      };
      listed.error = { ...error, message: this.#state.wording.problem(error, this.#state.rules) };
    }
    return listed;
  }

  /** Brings the state into line with the queue, and tells of what has changed. */
  #refresh(changes?: Partial<UploaderState>): void {
    this.#state = { ...this.#state, ...changes };
    const before = this.#rows;
    const items = this.#queue?.getItems().filter((item) => this.#isShown(item)) ?? [];
    const rows = items.map((item) => {
      const old = before.get(item.id);
      return old?.item === item && !changes ? old : { item, file: this.#describe(item) };
    });
    this.#rows = new Map(rows.map((row) => [row.item.id, row]));
    for (const [id, { file }] of before)
      if (file.previewUrl && !this.#rows.has(id)) URL.revokeObjectURL(file.previewUrl);

    const files = rows.map(({ file }) => file);
    const changed = files.filter(({ id, state }) => before.get(id)?.file.state !== state);
    const coming = files.filter(isOnItsWay);
    const announcement = this.#announce(changed, coming.length);
    this.#state = { ...this.#state, files, announcement, isBusy: coming.length + this.#picking > 0 };
    for (const listener of this.#listeners) listener();

    // Apart from this call, so that a callback may throw, or change the list.
    for (const file of changed) if (!file.isElsewhere) queueMicrotask(() => this.#report(file));
    if (changed.length > 0 || files.length !== before.size)
      queueMicrotask(() => this.#settings.onChange?.(files));
    for (const batch of this.#batches) {
      for (const { state, file, result } of changed) if (state === 'done') batch.results.set(file, result);
      if (coming.some(({ file }) => batch.files.has(file))) continue;
      this.#batches.delete(batch);
      batch.end();
    }
  }

  #report(file: ListedFile): void {
    const { onComplete, onError, clearDone, name } = this.#settings;
    if (file.error) onError?.(file.error, file);
    if (file.state !== 'done') return;
    if (clearDone && !name) this.#queue?.forget(file.id);
    onComplete?.(file.result, file);
  }

  /** The start, each problem and the end. Progress would drown them out. */
  #announce(changed: ListedFile[], coming: number): string {
    const { wording, files, announcement } = this.#state;
    const news = changed
      .filter(({ error, state, isElsewhere }) => !isElsewhere && (error || state === 'duplicate'))
      .slice(0, MOST_PROBLEMS_ANNOUNCED)
      .map(({ name, error }) =>
        wording.say('announceProblem', { name, problem: error?.message ?? wording.say('duplicate') }),
      );
    if (coming > files.filter(isOnItsWay).length) news.push(wording.say('announceStart', { count: coming }));
    this.#doneSinceIdle += changed.filter(({ state }) => state === 'done').length;
    if (coming === 0 && this.#doneSinceIdle > 0) {
      news.push(wording.say('announceDone', { count: this.#doneSinceIdle }));
      this.#doneSinceIdle = 0;
    }
    return news.join(' ') || announcement;
  }
}
