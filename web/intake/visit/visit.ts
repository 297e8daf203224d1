import type { UploadQueue } from '../../../sdk/src/browser.ts';
import { withRetries } from '../../../sdk/src/retry.ts';
import type { Answers } from '../../../src/contract/intakes/parts.ts';
import type {
  IntakeMetadata,
  SubmissionFile,
  TokenFault,
  VisitorSubmission,
} from '../../../src/contract/intakes/visitor.ts';
import { createStore, type Store } from '../../ui/store.ts';
import { switchLanguage, t } from '../language.ts';
import { pickedFor } from './earlier-files.ts';
import type { EntryLink } from './entry-link.ts';
import { explainTokenFault, statusOf } from './explanations.ts';
import { type FileRow, hasOriginal, isDuplicate } from './file-rows.ts';
import { Gate } from './gate.ts';
import { IntakeApi } from './intake-api.ts';
import { type Picked, picksOf } from './picked-files.ts';
import type { Typed } from './responses.ts';
import { SavedPlace } from './saved-place.ts';
import { submit } from './submit.ts';
import { asListed, createQueue } from './uploads.ts';
import { type FormActions, hasGate, type VisitState } from './visit-state.ts';

/** A receipt outlives a reload of its own tab. Whoever opens the link afresh meets the gate. */
function reloadedReceiptToken(): string | undefined {
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  // Back and a reopened tab bring the token along, and a reload at the gate would then find it.
  if (navigation?.type !== 'reload') history.replaceState(null, '');
  return history.state?.receiptToken;
}

/** One visitor's time on the page. The server decides which screen shows: see `#read`. */
export class Visit implements FormActions {
  readonly state: Store<VisitState>;
  readonly api: IntakeApi;
  readonly gate: Gate;
  readonly #queue: UploadQueue<string>;
  readonly #place: SavedPlace;
  /** The token of the form or receipt in this tab, which another tab may have taken out of the saved place. */
  #shownToken = reloadedReceiptToken();
  /** The submission that is being mended. Its answers stand until the visitor changes them. */
  #sentBack: VisitorSubmission | undefined;
  #lastRefresh: Promise<unknown> = Promise.resolve();
  #catchingUp: AbortController | undefined;
  #sending: AbortController | undefined;

  constructor(slug: string, link?: EntryLink) {
    // People who share a browser each have their own place.
    const placeName = link ? `${slug}.${link.token.slice(-8)}` : slug;
    this.#place = new SavedPlace(placeName);
    this.state = createStore<VisitState>({
      screen: 'loading',
      rows: [],
      answers: {},
      responses: {},
      refusals: 0,
      fieldLabels: {},
    });
    this.api = new IntakeApi(slug, this.#place, link);
    this.gate = new Gate(this.api, this.#place, () => this.refresh());
    this.#queue = createQueue(placeName, {
      api: this.api,
      intake: () => this.state.get().intake,
      earlier: () => this.state.get().earlier ?? [],
      onTurnedDown: () => this.catchUp(),
    });
    this.#queue.subscribe(() => {
      const stale = this.#idsOf((row) => isDuplicate(row) && !hasOriginal(row, this.#queue.getItems()));
      if (stale.length > 0) this.#queue.forget(stale);
      this.set({});
    });
    this.#place.watch(() => this.#followOtherTab());
  }

  /** Rows and answers are always those that the tabs share. */
  set(changes: Partial<VisitState>): void {
    const { token, answers, responses } = this.#place.current;
    const state = {
      ...this.state.get(),
      ...changes,
      rows: this.#queue.getItems(),
      answers: { ...this.#sentBack?.answers, ...answers },
      responses: { ...this.#sentBack?.responses, ...responses },
      earlier: this.#sentBack?.files.filter(({ isNew }) => !isNew),
    };
    if (state.screen === 'form') this.#shownToken ??= token;
    this.state.set(state);
  }

  async load(): Promise<void> {
    this.set({ screen: 'loading', notice: undefined });
    try {
      await withRetries(() => this.refresh(), { maxRetries: 2 });
    } catch (error) {
      this.set({ screen: 'unreachable', loadError: error });
    }
  }

  /** Reads the intake and the submission, one reading at a time so that an older one never wins. */
  refresh(): Promise<void> {
    const refresh = this.#lastRefresh.then(async () => {
      await this.#queue.sync(async () => (await this.#read())?.map(asListed));
      this.set({});
    });
    this.#lastRefresh = refresh.catch(() => undefined);
    return refresh;
  }

  /** A refresh in the background, which waits out an outage. */
  catchUp(): void {
    this.#catchingUp?.abort();
    this.#catchingUp = new AbortController();
    const patience = { signal: this.#catchingUp.signal, maxRetries: Number.POSITIVE_INFINITY };
    withRetries(() => this.refresh(), patience).catch(() => undefined);
  }

  /** For when the connection or the visitor is back. */
  comeBack(): void {
    this.#resume(({ error }) => error?.code === 'NETWORK_ERROR');
    this.catchUp();
  }

  add(picked: Picked): void {
    if (picked.rejectedId && picked.files[0]) pickedFor.set(picked.files[0], picked.rejectedId);
    this.#queue.forget(this.#idsOf(isDuplicate));
    this.#queue.add(picksOf(picked, this.#queue.getItems()));
    this.set({});
  }

  pause(id: string): void {
    this.#queue.pause(id);
    this.set({});
  }

  resume(id: string): void {
    this.#queue.resume(id);
    this.set({});
  }

  remove(id: string): void {
    this.#queue.remove(id);
    this.set({});
  }

  async takeBack(fileId: string): Promise<void> {
    // These mean that the page is out of date, which the refresh mends.
    await this.api.call('DELETE', `/files/${fileId}`).catch((error: unknown) => {
      if (![401, 404, 409, 410].includes(statusOf(error))) throw error;
    });
    await this.refresh();
  }

  respond(changed: Typed): void {
    this.#place.save({ responses: { ...this.#place.current.responses, ...changed } });
    this.set({});
  }

  answer(changed: Answers): void {
    this.#place.save({ answers: { ...this.#place.current.answers, ...changed } });
    this.set({});
  }

  send(without: string[] = []): void {
    this.#sending?.abort();
    this.#sending = new AbortController();
    void submit(this, without, this.#sending.signal);
  }

  stopSending(): void {
    this.#sending?.abort();
    this.set({ sending: undefined });
  }

  leave(): void {
    // From an old receipt, a submission that another tab has begun since is joined and not dropped.
    if (this.state.get().screen !== 'receipt') this.#forgetVisitor();
    else this.#place.save({ sent: undefined });
    this.#shownToken = undefined;
    history.replaceState(null, '');
    this.#show('loading', { email: undefined });
    void this.load();
  }

  #idsOf(matches: (row: FileRow) => unknown): string[] {
    return this.#queue
      .getItems()
      .filter(matches)
      .map(({ id }) => id);
  }

  #resume(matches: (row: FileRow) => unknown): void {
    this.#queue.resume(this.#idsOf((row) => !row.isElsewhere && matches(row)));
  }

  #forgetVisitor(kept: SavedPlace['current'] = {}): void {
    this.#place.keepOnly(kept);
    this.#queue.forget(this.#idsOf(() => true));
  }

  #followOtherTab(): void {
    const { screen } = this.state.get();
    const isSameVisit = this.#place.current.token === this.#shownToken;
    this.set({});
    if (screen === 'receipt' || (screen === 'form' && isSameVisit)) return;
    // Until it is known what became of this submission, no file may go to another.
    if (this.#shownToken) this.#queue.stop();
    this.catchUp();
  }

  /** Leaves the form. Its files wait, in case it comes back. */
  #show(screen: VisitState['screen'], changes: Partial<VisitState> = {}): undefined {
    this.#queue.stop();
    this.#sentBack = undefined;
    this.stopSending();
    this.set({ screen, refusals: 0, sendError: undefined, receipt: undefined, ...changes });
  }

  /** Shows the screen that is due. For the form, gives the files that the server has. */
  async #read(mayOpenLink = true): Promise<SubmissionFile[] | undefined> {
    const { token: saved, sent } = this.#place.current;
    const token = this.#shownToken ?? saved ?? sent?.token;
    const [intake, submission] = await Promise.all([
      this.api.readIntake(),
      token ? this.api.readSubmission(token) : undefined,
    ]);
    const { link } = this.api;
    const isIn = typeof submission === 'object';
    // A link's language comes with the answer to it.
    if (isIn || !link) await switchLanguage((isIn && submission.request?.language) || intake?.language);
    if (saved !== this.#place.current.token) return this.#read();
    if (!intake) return this.#show('unknown');
    const isSentBack = isIn && submission.reviewStatus === 'changes_requested';
    if (token && isIn && submission.status === 'submitted' && !isSentBack)
      return this.#afterSending(intake, submission, token);
    if (isSentBack && saved === undefined) {
      // The receipt's token opens the form again.
      this.#place.save({ token, sent: undefined });
      return this.#read();
    }
    if (token !== saved) {
      // It is of no more use: the visit was left, or goes on under another token, or its receipt is gone.
      this.#shownToken = undefined;
      if (token === sent?.token) this.#place.save({ sent: undefined });
      return this.#read();
    }
    if (link && !isIn && mayOpenLink) return this.#enterByLink(intake, link);
    // The token is kept, for the owner may open the intake again.
    if ((intake.status !== 'active' && !isSentBack) || submission === 'closed')
      return this.#show('closed', { intake });
    if (typeof submission === 'string') return this.#turnAway(intake, submission);
    if (!submission && hasGate(intake)) return this.#show('gate', { intake, sentAt: sent?.at });
    return this.#showForm(intake, submission);
  }

  /** The link outlives every token, so a visit that has timed out goes on without a word. */
  async #enterByLink(intake: IntakeMetadata, link: EntryLink): Promise<SubmissionFile[] | undefined> {
    const refusal = await this.api.openLink(link);
    this.#shownToken = undefined;
    if (!refusal) return this.#read(false);
    await switchLanguage(refusal.language ?? intake.language);
    if (refusal.reason === 'password_needed') return this.#show('gate', { intake });
    if (refusal.reason === 'closed') return this.#show('closed', { intake });
    // Writing an unchanged place would set other tabs reading, and they this one.
    if (this.#place.current.token) this.#forgetVisitor();
    return this.#show('dead_link', { intake });
  }

  #showForm(intake: IntakeMetadata, submission?: VisitorSubmission): SubmissionFile[] {
    const { files = [], email, request } = submission ?? {};
    const place = this.#place.current;
    if (email && email !== place.email) {
      if (place.email) this.#forgetVisitor({ token: place.token });
      this.#place.save({ email });
    }
    const added = this.#followReview(submission);
    const { screen, notice, fieldLabels } = this.state.get();
    const labels = [
      ...files.map(({ fieldId, fieldLabel }) => [fieldId, fieldLabel]),
      ...intake.uploadFields.map(({ id, label }) => [id, label]),
    ];
    this.set({
      screen: 'form',
      intake,
      // Whoever has a link is not asked who they are.
      email: this.api.link ? undefined : email,
      request,
      receipt: undefined,
      notice: screen === 'gate' ? undefined : notice,
      fieldLabels: { ...fieldLabels, ...Object.fromEntries(labels) },
    });
    // What failed only because the intake was closed, or the visit had ended, goes on.
    if (screen !== 'form') this.#resume(({ error }) => [401, 403, 404, 410].includes(error?.status ?? 0));
    this.#queue.start();
    return added;
  }

  /** Sets aside the files that were sent before, and gives the others. */
  #followReview(submission: VisitorSubmission | undefined): SubmissionFile[] {
    const { files = [], completedAt } = submission ?? {};
    const isNewRound = completedAt !== this.#sentBack?.completedAt;
    this.#sentBack = completedAt ? submission : undefined;
    if (!completedAt) return files;
    // It can come back before its receipt has shown, or after another device has sent it.
    if (isNewRound) this.stopSending();
    this.#queue.forget(
      this.#idsOf((row) => files.some(({ fileId, isNew }) => !isNew && fileId === row.fileId)),
    );
    return files.filter(({ isNew }) => isNew);
  }

  #turnAway(intake: IntakeMetadata, fault: TokenFault): SubmissionFile[] | undefined {
    const hasFiles = this.#queue.getItems().some(({ uploadId }) => uploadId);
    const needsLink = this.#sentBack && fault === 'expired' && intake.accessMode !== 'email_verify';
    const notice = needsLink ? t('review.timedOut') : explainTokenFault(fault, intake, hasFiles);
    this.#shownToken = undefined;
    if (fault === 'receipt_expired') this.#forgetVisitor();
    // The token of a visitor who is only shut out still leads to their files.
    else if (fault === 'unknown' || fault === 'expired') this.#place.save({ token: undefined });
    this.#show(hasGate(intake) ? 'gate' : 'loading', { intake, email: undefined, notice });
    return hasGate(intake) ? undefined : this.#showForm(intake);
  }

  #afterSending(intake: IntakeMetadata, receipt: VisitorSubmission, token: string): undefined {
    const { submissionId, completedAt, files } = receipt;
    const isGated = hasGate(intake) && !this.api.link;
    // The first tab to learn of it clears the form for all.
    if (this.#place.current.token === token) {
      const wasSent = ({ fileId, state }: FileRow): boolean =>
        state === 'done' || files.some((file) => file.fileId === fileId);
      const leftOut = this.#queue
        .getItems()
        .filter((row) => !wasSent(row) && !isDuplicate(row) && row.state !== 'removing')
        .map(({ name }) => name);
      this.#forgetVisitor({
        sent: { submissionId, at: completedAt ?? '', token: isGated ? undefined : token, leftOut },
      });
    }
    const { sent } = this.#place.current;
    if (isGated && token !== this.#shownToken) {
      if (sent?.token) this.#place.save({ sent: { ...sent, token: undefined } });
      return this.#show(intake.status === 'active' ? 'gate' : 'closed', { intake, sentAt: sent?.at });
    }
    const leftOut: string[] =
      sent?.submissionId === submissionId
        ? sent.leftOut
        : (history.state?.receiptToken === token && history.state.leftOut) || [];
    this.#shownToken = token;
    history.replaceState({ receiptToken: token, leftOut }, '');
    return this.#show('receipt', { intake, receipt, leftOut, notice: undefined });
  }
}
