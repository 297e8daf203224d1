import { useRef, useState } from 'react';
import { explainError, statusOf } from '../visit/explanations.ts';

interface Attempt {
  pending: boolean;
  error?: string;
  setError(error?: string): void;
  /** `whenWrong` is the message for a 401. */
  run(action: () => Promise<unknown>, whenWrong?: string): Promise<void>;
}

/** One try at a time: autofill and Enter together must not spend two of a code's five. */
export function useAttempt(): Attempt {
  const isRunning = useRef(false);
  const [pending, setPending] = useState(false);
  const [error, setError] = useState<string>();
  const run: Attempt['run'] = async (action, whenWrong) => {
    if (isRunning.current) return;
    isRunning.current = true;
    setPending(true);
    setError(undefined);
    try {
      await action();
    } catch (thrown) {
      setError((statusOf(thrown) === 401 && whenWrong) || explainError(thrown));
    }
    isRunning.current = false;
    setPending(false);
  };
  return { pending, error, setError, run };
}
