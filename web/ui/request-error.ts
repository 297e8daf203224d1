import type { ErrorCode, FieldProblem } from '../../src/contract/errors.ts';
import { capitalize } from './format.ts';

/** A failed call to the server. `status` is 0 when no answer came; `code` is null when it was not ours. */
export class RequestError extends Error {
  /** How long the server asked us to wait. */
  retryAfterSeconds: number | undefined;

  constructor(
    message: string,
    readonly status: number,
    readonly code: ErrorCode | null = null,
    readonly details: FieldProblem[] = [],
    readonly requestId: string | null = null,
    /** What the resource holds, when a change was refused because somebody else's came first. */
    readonly current: object | null = null,
  ) {
    super(message);
    this.name = 'RequestError';
  }
}

/** `uploadFields.0.label` reads "Upload fields, no. 1, label". */
function fieldInWords(field: string): string {
  const steps = field.split('.').map((step) => (/^\d+$/.test(step) ? `no. ${Number(step) + 1}` : step));
  return capitalize(steps.join(', ').replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`));
}

export function errorMessage(error: unknown): string {
  // A schema's summary names the members of the request, which only programs know.
  if (error instanceof RequestError && error.message.startsWith(`${error.details[0]?.field}: `)) {
    return error.details
      .map(({ field, message }) => `${fieldInWords(field)}: ${message.replace(/\.$/, '')}.`)
      .join(' ');
  }
  return error instanceof Error ? error.message : 'Something went wrong. Try again.';
}

/** The problem with one field, or with anything inside it: `origins` also matches `origins.2`. */
export function fieldError(error: unknown, name: string): string | undefined {
  if (!(error instanceof RequestError)) return undefined;
  const inside = (field: string): boolean => field.startsWith(`${name}.`) || field.startsWith(`${name}[`);
  return error.details.find(({ field }) => field === name || inside(field))?.message;
}
