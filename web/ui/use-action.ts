import { type UseMutationOptions, type UseMutationResult, useMutation } from '@tanstack/react-query';
import { useState } from 'react';

/**
 * A mutation that ignores a repeat while it runs. A busy button cannot do that alone: the second of two quick
 * clicks comes before the page shows the first.
 */
export function useAction<Result, Input = void>(
  options: UseMutationOptions<Result, Error, Input>,
): UseMutationResult<Result, Error, Input> {
  const mutation = useMutation(options);
  const [running] = useState(() => new Map<string, Promise<Result>>());
  const mutateAsync = (...[input, callbacks]: Parameters<typeof mutation.mutateAsync>): Promise<Result> => {
    const key = JSON.stringify([input]);
    const run =
      running.get(key) ?? mutation.mutateAsync(input as Input, callbacks).finally(() => running.delete(key));
    running.set(key, run);
    return run;
  };
  // A failure is in the mutation's `error`.
  return { ...mutation, mutateAsync, mutate: (...given) => void mutateAsync(...given).catch(() => {}) };
}
