import { Stowage, StowageError } from '../../../sdk/src/index.ts';
import { readClientSettings } from '../../config/client-settings.ts';
import { errorCode, errorMessage, OperatorError } from '../../platform/failures.ts';
import { ProgressBars } from '../progress-bars.ts';
import { printable, printNote } from '../terminal.ts';

const INTERRUPTED = 130;
/** About a minute and a half of outage. */
const RETRIES = 10;
const PATIENCE_WITH_LIMITS_MS = 15 * 60_000;

export interface Client {
  stowage: Stowage;
  bars: ProgressBars;
  /** Aborted by Ctrl-C, so that a command can cancel its sessions and remove its partial files. */
  signal: AbortSignal;
}

export interface Failure {
  code: string;
  message: string;
}

export function describeFailure(error: unknown): Failure {
  return { code: errorCode(error) ?? 'ERROR', message: errorMessage(error) };
}

function connect(bars: ProgressBars): Stowage {
  let hasAnswered = false;
  let quietUntil = 0;
  return new Stowage({
    ...readClientSettings(),
    maxRetries: RETRIES,
    maxRetryAfterMs: PATIENCE_WITH_LIMITS_MS,
    async fetch(input, init) {
      const response = await fetch(input, init);
      hasAnswered = true;
      return response;
    },
    onRetry({ error, delayMs }) {
      if (delayMs < 1000) return;
      // Patience is for a connection that drops. A wrong address should be reported at once.
      if (!hasAnswered) throw error;
      // Parallel uploads meet the same limit together; say it once.
      if (Date.now() < quietUntil) return;
      quietUntil = Date.now() + delayMs - 500;
      bars.above(() => printNote(`Waiting ${Math.round(delayMs / 1000)} s: ${error.message}`));
    },
  });
}

/** Runs a command against the configured server, and turns what can go wrong into one line. */
export async function withClient(run: (client: Client) => Promise<void>): Promise<void> {
  const bars = new ProgressBars(process.stderr);
  const stowage = connect(bars);
  const interrupt = new AbortController();
  const stop = (): void => interrupt.abort(new OperatorError('Interrupted.'));
  process.once('SIGINT', stop).once('SIGTERM', stop);
  // A reader such as `head` has left, so the results would go nowhere.
  process.stdout.on('error', stop);
  try {
    await run({ stowage, bars, signal: interrupt.signal });
  } catch (error) {
    if (interrupt.signal.aborted) return;
    throw error instanceof StowageError ? new OperatorError(printable(errorMessage(error))) : error;
  } finally {
    bars.close();
    process.off('SIGINT', stop).off('SIGTERM', stop);
    if (interrupt.signal.aborted) process.exitCode = INTERRUPTED;
  }
}
