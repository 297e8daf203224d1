import { isTransient, withRetries } from '../../../sdk/src/retry.ts';
import type { Store } from '../../ui/store.ts';
import { explainError, statusOf } from './explanations.ts';
import { isBusy } from './file-rows.ts';
import type { IntakeApi } from './intake-api.ts';
import { answersToSend, problemsOf } from './readiness.ts';
import type { VisitState } from './visit-state.ts';

interface Sender {
  state: Store<VisitState>;
  api: IntakeApi;
  set(changes: Partial<VisitState>): void;
  refresh(): Promise<void>;
}

function isUnready({ intake, rows, answers }: VisitState): boolean {
  return !intake || Object.keys(problemsOf(intake, rows, answers)).length > 0;
}

function nextChange(store: Store<VisitState>): Promise<void> {
  return new Promise((resolve) => {
    const stop = store.subscribe(() => {
      stop();
      resolve();
    });
  });
}

/** Waits for the files on their way, then finalizes. Leaving the form aborts the signal. */
export async function submit(visit: Sender, signal: AbortSignal): Promise<void> {
  const { get } = visit.state;
  const refuse = (): void => visit.set({ sending: undefined, refusals: get().refusals + 1 });

  const attempt = async (): Promise<void> => {
    while (get().rows.some(isBusy) && !isUnready(get())) {
      if (get().sending !== 'waiting') visit.set({ sending: 'waiting' });
      await nextChange(visit.state);
      signal.throwIfAborted();
    }
    const { intake, answers } = get();
    if (!intake || isUnready(get())) return refuse();
    visit.set({ sending: 'finalizing' });
    try {
      await visit.api.call('POST', '/finalize', { answers: answersToSend(intake, answers) });
    } finally {
      // It brings the receipt, or shows what was changed meanwhile by the owner or in another tab.
      await visit.refresh();
    }
  };

  visit.set({ sendError: undefined });
  try {
    await withRetries(
      attempt,
      { signal, maxRetries: 4 },
      (error) => isTransient(error) || statusOf(error) === 409,
    );
  } catch (error) {
    if (signal.aborted) return;
    if (isUnready(get())) refuse();
    else visit.set({ sending: undefined, sendError: `Sending did not finish. ${explainError(error)}` });
  }
}
