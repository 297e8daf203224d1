import type * as z from 'zod';
import { ApiError, type FieldProblem } from '../../contract/errors.ts';

const MAX_PROBLEMS = 20;

function sayPlainly(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== 'invalid_type') return undefined;
  if (issue.input === undefined) return 'Required';
  // What is left of a query's text that was no number.
  return Number.isNaN(issue.input) ? 'Expected a number' : undefined;
}

/** The parsed input, or a `VALIDATION_ERROR` that names each field at fault. `whole` names the input itself. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  whole = 'body',
): z.output<Schema> {
  const result = schema.safeParse(input, { error: sayPlainly });
  if (result.success) return result.data;
  const details: FieldProblem[] = result.error.issues
    .slice(0, MAX_PROBLEMS)
    .map((issue) => ({ field: issue.path.join('.').slice(0, 200) || whole, message: issue.message }));
  const summary = details.map(({ field, message }) => `${field}: ${message.replace(/\.$/, '')}.`).join(' ');
  throw new ApiError('VALIDATION_ERROR', summary, { details });
}
