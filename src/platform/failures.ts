/** A service that we depend on is down or full. Callers get 503, and background work waits. */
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

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message || (errorCode(error) ?? error.name) : String(error);
}
