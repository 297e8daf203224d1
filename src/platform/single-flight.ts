export interface SingleFlight {
  /** Runs the task now or, if it is running, once more afterwards. */
  trigger(): void;
  idle(): Promise<void>;
}

/** Turns any number of triggers into runs that never overlap, so that work batches itself under load. */
export function singleFlight(task: () => Promise<void>, onError: (error: unknown) => void): SingleFlight {
  let wanted = false;
  let running: Promise<void> | undefined;
  const drain = async (): Promise<void> => {
    while (wanted) {
      wanted = false;
      await task().catch(onError);
    }
    running = undefined;
  };
  return {
    trigger(): void {
      wanted = true;
      running ??= Promise.resolve().then(drain);
    },
    idle: async () => running,
  };
}
