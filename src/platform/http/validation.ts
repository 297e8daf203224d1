import type * as z from 'zod';
import { ApiError, type FieldProblem } from '../../contract/errors.ts';
import { plainMessage } from '../../contract/schemas/plain-messages.ts';

const MAX_PROBLEMS = 20;

/** The parsed input, or a `VALIDATION_ERROR` that names each field at fault. `whole` names the input itself. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  whole = 'body',
): z.output<Schema> {
  // Passing options costs more than most parsing, and they only word the faults.
  const quick = schema.safeParse(input);
  const result = quick.success ? quick : schema.safeParse(input, { error: plainMessage });
  if (result.success) return result.data;
  const details: FieldProblem[] = result.error.issues
    .slice(0, MAX_PROBLEMS)
    .map((issue) => ({ field: issue.path.join('.').slice(0, 200) || whole, message: issue.message }));
  const summary = details.map(({ field, message }) => `${field}: ${message.replace(/\.$/, '')}.`).join(' ');
  throw new ApiError('VALIDATION_ERROR', summary, { details });
}
