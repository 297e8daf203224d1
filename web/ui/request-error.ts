import type { ErrorCode, FieldProblem } from '../../src/contract/errors.ts';

/** A failed call to the server. `status` is 0 when no answer came; `code` is null when it was not ours. */
export class RequestError extends Error {
  constructor(
    message: string,
    readonly status: number,
    readonly code: ErrorCode | null = null,
    readonly details: FieldProblem[] = [],
    readonly requestId: string | null = null,
  ) {
    super(message);
    this.name = 'RequestError';
  }
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : 'Something went wrong. Try again.';
}

/** The problem with one field, or with anything inside it: `origins` also matches `origins.2`. */
export function fieldError(error: unknown, name: string): string | undefined {
  if (!(error instanceof RequestError)) return undefined;
  const inside = (field: string): boolean => field.startsWith(`${name}.`) || field.startsWith(`${name}[`);
  return error.details.find(({ field }) => field === name || inside(field))?.message;
}
