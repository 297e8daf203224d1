import { pause, withRetries } from '../../../sdk/src/retry.ts';
import type { Answers } from '../../../src/contract/intakes/parts.ts';
import type { IntakeMetadata, VisitorSubmission } from '../../../src/contract/intakes/visitor.ts';
import { createStore, type Store } from '../../ui/store.ts';
import { explainError, statusOf } from './explanations.ts';
import { type FileRow, mergeRows } from './file-rows.ts';
import { Gate } from './gate.ts';
import { IntakeApi } from './intake-api.ts';
import { SavedPlace } from './saved-place.ts';
import { submit } from './submit.ts';
import { UploadQueue } from './upload-queue.ts';
import { type FormActions, hasGate, type VisitState } from './visit-state.ts';

const FIRST_POLL_MS = 400;
const SLOWEST_POLL_MS = 5000;

/** One visitor's time on the page. The server decides which screen shows: see `refresh`. */
export class Visit implements FormActions {
  readonly state: Store<VisitState>;
  readonly api: IntakeApi;
  readonly gate: Gate;
  readonly files: UploadQueue;
  readonly #place: SavedPlace;
  readonly #discarded = new Set<string>();
  #lastRefresh: Promise<unknown> = Promise.resolve();
  #sending: AbortController | undefined;
  #isPolling = false;

  constructor(slug: string) {
    const place = new SavedPlace(slug);
    this.#place = place;
    this.state = createStore<VisitState>({
      screen: 'loading',
      rows: [],
      answers: place.current.answers ?? {},
      refusals: 0,
    });
    this.api = new IntakeApi(slug, place);
    this.gate = new Gate(this.api, place, () => this.refresh());
    const rows = (): FileRow[] => this.state.get().rows;
    this.files = new UploadQueue({
      api: this.api,
      place,
      discarded: this.#discarded,
      rows,
      setRows: (next) => this.set({ rows: next }),
      update: (key, changes) =>
        this.set({ rows: rows().map((row) => (row.key === key ? { ...row, ...changes } : row)) }),
      maxFileSize: () => this.state.get().intake?.maxFileSize ?? 0,
      catchUp: () => this.catchUp(),
    });
  }

  set(changes: Partial<VisitState>): void {
    this.state.set({ ...this.state.get(), ...changes });
    if (!this.#isPolling) void this.#pollWhileChecking();
  }

  async load(): Promise<void> {
    this.set({ screen: 'loading', notice: undefined });
    try {
      await withRetries(() => this.refresh(), { maxRetries: 2 });
    } catch (error) {
      this.set({ screen: 'unreachable', notice: explainError(error) });
    }
  }

  /** Reads the intake and the submission, one reading at a time so that an older one never wins. */
  refresh(): Promise<void> {
    const refresh = this.#lastRefresh.then(() => this.#read());
    this.#lastRefresh = refresh.catch(() => undefined);
    return refresh;
  }

  /** A refresh that may fail, which leaves the page as it is. */
  catchUp(): void {
    void (this.state.get().screen === 'unreachable' ? this.load() : this.refresh().catch(() => undefined));
  }

  answer(changed: Answers): void {
    const answers = { ...this.state.get().answers, ...changed };
    this.#place.save({ answers });
    this.set({ answers });
  }

  send(): void {
    this.#sending = new AbortController();
    void submit(this, this.#sending.signal);
  }

  stopSending(): void {
    this.#sending?.abort();
    this.set({ sending: undefined });
  }

  leave(): void {
    this.#place.keepOnly({});
    this.#show('loading', { answers: {}, receipt: undefined, email: undefined });
    void this.load();
  }

  /** Leaves the form, and ends all that it was doing. */
  #show(screen: VisitState['screen'], changes: Partial<VisitState> = {}): void {
    this.files.abortAll();
    this.stopSending();
    this.set({ screen, rows: [], refusals: 0, sendError: undefined, ...changes });
  }

  async #read(): Promise<void> {
    const { token } = this.#place.current;
    const before = this.state.get().rows;
    const orStatus = (error: unknown): number => {
      if ([401, 404, 410].includes(statusOf(error))) return statusOf(error);
      throw error;
    };
    const [intake, submission] = await Promise.all([
      this.api.call<IntakeMetadata>('GET', '').catch(orStatus),
      token ? this.api.call<VisitorSubmission>('GET', '/submission').catch(orStatus) : undefined,
    ]);
    if (token !== this.#place.current.token) return this.#read();
    if (typeof intake === 'number') return this.#show('unknown');
    if (typeof submission === 'object' && submission.status === 'submitted') {
      this.#place.keepOnly({ token });
      return this.#show('receipt', { intake, receipt: submission, notice: undefined });
    }
    // The token is kept, for the owner may open the intake again.
    if (intake.status !== 'active' || submission === 410)
      return this.#show('closed', { intake, receipt: undefined });
    if (typeof submission === 'number') return this.#startOver(intake);
    if (!submission)
      return hasGate(intake) ? this.#show('gate', { intake }) : this.set({ screen: 'form', intake });
    const { rows, screen, notice } = this.state.get();
    this.set({
      screen: 'form',
      intake,
      email: submission.email,
      rows: mergeRows(rows, submission.files, before, this.#discarded),
      notice: screen === 'gate' ? undefined : notice,
    });
  }

  /** The token has lapsed, or its submission was erased. */
  #startOver(intake: IntakeMetadata): void {
    // Only an unsent submission has `sessions`: whoever has had their receipt has lost nothing.
    const { answers = {}, sessions } = this.#place.current;
    this.#place.keepOnly({ answers });
    const notice =
      intake.accessMode === 'email_verify'
        ? 'Your visit timed out. Confirm your email again to carry on.'
        : 'Your earlier visit timed out before it was sent. Add your files again.';
    const changes = { intake, answers, receipt: undefined, email: undefined, notice: sessions && notice };
    this.#show(hasGate(intake) ? 'gate' : 'form', changes);
  }

  async #pollWhileChecking(): Promise<void> {
    this.#isPolling = true;
    const isChecking = (): boolean => this.state.get().rows.some((row) => row.state === 'checking');
    for (let delay = FIRST_POLL_MS; isChecking(); delay = Math.min(delay * 1.3, SLOWEST_POLL_MS)) {
      await pause(delay);
      await withRetries(() => this.refresh(), {}).catch(() => undefined);
    }
    this.#isPolling = false;
  }
}
