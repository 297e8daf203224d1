/**
 * A service that we depend on is down or full. Callers get 503, and background work waits. Any caller may read the
 * message, so what the service itself said, which can name accounts and hosts, goes in `cause`.
 */
export class UnavailableError extends Error {
  override name = 'UnavailableError';
}

/** Something that the operator must put right. The command line prints it as one line, with no stack. */
export class OperatorError extends Error {
  override name = 'OperatorError';
}

/** The `code` of a system or driver error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null | undefined)?.code;
  return typeof code === 'string' ? code : undefined;
}

/** For the operator and the log: an outage comes with its cause. */
export function errorMessage(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const message = error.message || (errorCode(error) ?? error.name);
  const cause = error instanceof UnavailableError && error.cause ? errorMessage(error.cause) : '';
  return message.includes(cause) ? message : `${message.replace(/\.$/, '')}: ${cause}`;
}

const SHORTAGES =
  /^(?:EMFILE|ENFILE|ENOMEM|ENOBUFS|ERR_WORKER_INIT_FAILED|ERR_MEMORY_ALLOCATION_FAILED|Array buffer allocation failed)$/;

/** The machine has run out of descriptors, memory or threads. That passes, and says nothing of a request or a file. */
function isShortage(error: unknown): boolean {
  return (
    error instanceof Error && (SHORTAGES.test(errorCode(error) ?? error.message) || isShortage(error.cause))
  );
}

/** Whether work that threw this should wait and run again, without counting as failed. */
export function isOutage(error: unknown): boolean {
  return error instanceof UnavailableError || isShortage(error);
}
