import type { z } from 'zod';
import { ApiError, type FieldProblem } from '../../contract/errors.ts';

const MAX_PROBLEMS = 20;

function sayRequired(issue: z.core.$ZodRawIssue): string | undefined {
  return issue.code === 'invalid_type' && issue.input === undefined ? 'Required' : undefined;
}

/** The parsed input, or a `VALIDATION_ERROR` that names each field at fault. `whole` names the input itself. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  whole = 'body',
): z.output<Schema> {
  const result = schema.safeParse(input, { error: sayRequired });
  if (result.success) return result.data;
  const details: FieldProblem[] = result.error.issues
    .slice(0, MAX_PROBLEMS)
    .map((issue) => ({ field: issue.path.join('.').slice(0, 200) || whole, message: issue.message }));
  const summary = details.map(({ field, message }) => `${field}: ${message.replace(/\.$/, '')}.`).join(' ');
  throw new ApiError('VALIDATION_ERROR', summary, { details });
}
