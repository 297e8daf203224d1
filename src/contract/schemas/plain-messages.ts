/** The message for each fault that a schema finds and has no words of its own for. Pages show these beside a field. */
import type * as z from 'zod';

type Issue<Code> = Extract<z.core.$ZodRawIssue, { code: Code }>;

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};

const FORMATS: Record<string, string> = {
  datetime: 'a date and time such as 2030-01-31T09:00:00Z',
  date: 'a date such as 2030-01-31',
  email: 'a mail address such as name@example.com',
  url: 'a whole URL such as https://example.com',
};

function describeBound(issue: Issue<'too_big' | 'too_small'>): string {
  const isUpper = issue.code === 'too_big';
  const bound = Number(isUpper ? issue.maximum : issue.minimum);
  const amount = bound.toLocaleString('en');
  const side = issue.exact ? 'exactly' : isUpper ? 'at most' : 'at least';
  if (issue.origin === 'string') {
    return !isUpper && bound === 1 ? 'This cannot be empty' : `Use ${side} ${amount} characters`;
  }
  if (issue.origin === 'array') return `Give ${side} ${amount} ${bound === 1 ? 'entry' : 'entries'}`;
  if (Math.abs(bound) === Number.MAX_SAFE_INTEGER) return 'This number has too many digits';
  if (!issue.inclusive) return `Give a number ${isUpper ? 'below' : 'above'} ${amount}`;
  return `Give ${amount} or ${isUpper ? 'less' : 'more'}`;
}

function listOf(values: readonly unknown[]): string {
  const quoted = values.map((value) => JSON.stringify(value).slice(0, 100));
  return new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(quoted);
}

export function plainMessage(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case 'invalid_type':
      return issue.input === undefined
        ? 'Required'
        : `Give ${KINDS[issue.expected] ?? 'another kind of value'}`;
    case 'too_big':
    case 'too_small':
      return describeBound(issue);
    case 'invalid_value':
      return `Choose ${listOf(issue.values)}`;
    case 'invalid_format':
      return issue.format in FORMATS ? `Give ${FORMATS[issue.format]}` : 'This is not in the right form';
    case 'not_multiple_of':
      return `Give a multiple of ${issue.divisor}`;
    case 'unrecognized_keys':
      return `There is no setting called ${listOf(issue.keys.slice(0, 10))}`;
    default:
      return 'This value cannot be used here';
  }
}
