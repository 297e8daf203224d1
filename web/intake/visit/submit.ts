import { isTransient, withRetries } from '../../../sdk/src/retry.ts';
import type { Store } from '../../ui/store.ts';
import { t } from '../language.ts';
import { explainError, statusOf } from './explanations.ts';
import { isBusy, isDone, isUnfit } from './file-rows.ts';
import type { IntakeApi } from './intake-api.ts';
import { answersToSend, problemsOf } from './readiness.ts';
import { readResponses } from './responses.ts';
import type { VisitState } from './visit-state.ts';

interface Sender {
  state: Store<VisitState>;
  api: IntakeApi;
  set(changes: Partial<VisitState>): void;
  refresh(): Promise<void>;
}

function isUnready(state: VisitState): boolean {
  return !state.intake || Object.keys(problemsOf(state.intake, state)).length > 0;
}

function nextChange(store: Store<VisitState>): Promise<void> {
  return new Promise((resolve) => {
    const stop = store.subscribe(() => {
      stop();
      resolve();
    });
  });
}

/**
 * Waits for the files on their way, then finalizes. It stops to ask about any refused file but those in `without`,
 * which the visitor has agreed to leave out. Leaving the form aborts the signal.
 */
export async function submit(visit: Sender, without: string[], signal: AbortSignal): Promise<void> {
  const { get } = visit.state;
  const refuse = (): void => visit.set({ sending: undefined, refusals: get().refusals + 1 });
  const mustAsk = (): boolean => get().rows.some((row) => isUnfit(row) && !without.includes(row.id));
  const mustWait = (): boolean =>
    // A file that is still being read may take the place of the one that stands in the way.
    get().rows.some(({ state }) => state === 'reading') ||
    (get().rows.some(isBusy) && !isUnready(get()) && !mustAsk());

  const attempt = async (): Promise<void> => {
    while (mustWait()) {
      if (get().sending !== 'waiting') visit.set({ sending: 'waiting' });
      await nextChange(visit.state);
      signal.throwIfAborted();
    }
    const { intake, answers, responses, rows, earlier = [] } = get();
    if (!intake || isUnready(get())) return refuse();
    if (mustAsk()) return visit.set({ sending: 'asking' });
    visit.set({ sending: 'finalizing' });
    try {
      const fileIds = [...earlier, ...rows.filter(isDone)].map(({ fileId }) => fileId);
      await visit.api.call('POST', '/finalize', {
        answers: answersToSend(intake, answers),
        responses: readResponses(intake, responses).values,
        fileIds,
      });
    } finally {
      // It brings the receipt, or shows what was changed meanwhile by the owner or on another device.
      await visit.refresh();
    }
  };

  visit.set({ sendError: undefined });
  try {
    await withRetries(attempt, { signal, maxRetries: 4 }, isTransient);
  } catch (error) {
    if (signal.aborted) return;
    if (isUnready(get())) return refuse();
    const sendError =
      statusOf(error) === 409 ? t('send.changed') : `${t('send.failed')} ${explainError(error)}`;
    visit.set({ sending: undefined, sendError });
  }
}
