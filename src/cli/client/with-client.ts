import { Stowage, StowageError } from '../../../sdk/src/index.ts';
import { type ManagementOptions, StowageManagement } from '../../../sdk/src/management.ts';
import { readAccessToken, readClientSettings, readCredential } from '../../config/client-settings.ts';
import { errorCode, errorMessage, OperatorError } from '../../platform/failures.ts';
import { ProgressBars } from '../progress-bars.ts';
import { printable, printNote } from '../terminal.ts';

const INTERRUPTED = 130;
/** About a minute and a half of outage. */
const RETRIES = 10;
const PATIENCE_WITH_LIMITS_MS = 15 * 60_000;

/** Every later file would meet these too, so we stop asking. */
export const ENDS_THE_RUN = new Set(['UNAUTHORIZED', 'FORBIDDEN', 'UPLOAD_ABUSE_DETECTED', 'NETWORK_ERROR']);

export interface Client {
  stowage: Stowage;
  /** Throws unless an access token is set. */
  manage(): StowageManagement;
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

function connectionOptions(bars: ProgressBars): Omit<ManagementOptions, 'token'> {
  let hasAnswered = false;
  let quietUntil = 0;
  return {
    url: readClientSettings().url,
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
  };
}

/** Runs a command against the configured server, and turns what can go wrong into one line. */
export async function withClient(
  run: (client: Client) => Promise<void>,
  credential = readCredential(),
): Promise<void> {
  const bars = new ProgressBars(process.stderr);
  const options = connectionOptions(bars);
  const stowage = new Stowage({ ...options, projectId: namedProject(), apiKey: credential });
  const manage = (): StowageManagement => new StowageManagement({ ...options, token: readAccessToken() });
  const interrupt = new AbortController();
  const stop = (): void => interrupt.abort(new OperatorError('Interrupted.'));
  process.once('SIGINT', stop).once('SIGTERM', stop);
  // A reader such as `head` has left, so the results would go nowhere.
  process.stdout.on('error', stop);
  try {
    await run({ stowage, manage, bars, signal: interrupt.signal });
  } catch (error) {
    if (interrupt.signal.aborted) return;
    throw error instanceof StowageError ? new OperatorError(printable(errorMessage(error))) : error;
  } finally {
    bars.close();
    process.off('SIGINT', stop).off('SIGTERM', stop);
    if (interrupt.signal.aborted) process.exitCode = INTERRUPTED;
  }
}

/** The same for a command that does everything with the access token. */
export function withManagement(
  run: (client: Client & { management: StowageManagement }) => Promise<void>,
): Promise<void> {
  return withClient((client) => run({ ...client, management: client.manage() }), readAccessToken());
}

/** By `--project`, or else by the environment. */
export function namedProject(flag?: string): string | undefined {
  return (flag ?? readClientSettings().projectId)?.toLowerCase();
}

/** The project that is named, or else the token's only one. */
export async function chosenProject(
  management: StowageManagement,
  flag: string | undefined,
  signal: AbortSignal,
): Promise<string> {
  const named = namedProject(flag);
  if (named !== undefined) return named;
  const projects = await management.projects.list({ signal }).all();
  if (projects[0] && projects.length === 1) return projects[0].id;
  const choices = projects.map(({ id, name }) => `${id} (${name})`).join(', ') || 'none';
  throw new OperatorError(`Name a project with --project. This token has: ${choices}.`);
}
