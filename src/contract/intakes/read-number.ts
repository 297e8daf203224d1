// Numbers as people type them. The visitor's page runs this file, so it imports no schema library.

export type Reading<Value, Fault> = { value: Value } | { fault: Fault };

/** With Latin digits, and without the invisible marks that right-to-left text brings along. */
function plain(typed: string): string {
  return typed
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/[٠-٩۰-۹]/g, (digit) => String(digit.charCodeAt(0) % 16))
    .trim();
}

/** A JSON number holds this many without changing any. */
const MAX_DIGITS = 15;
const NUMBER = /^([+-]?) ?(\d*|[1-9]\d{0,2}(?:(?:_\d{2})*|(?:_\d{3})*)_\d{3})(?:#(\d*))?$/;

/** Which of `.` and `,` starts the fraction. Only a text such as `1.234` needs the locale to tell. */
function decimalMarkOf(
  text: string,
  locale: string | undefined,
): Reading<string | undefined, 'unclear_number'> {
  const marks = text.match(/[.,]/g) ?? [];
  const last = marks.at(-1);
  if (marks.length > 1) return { value: last === marks[0] ? undefined : last };
  if (!/^[+-]? ?[1-9]\d{0,2}[.,]\d{3}$/.test(text)) return { value: last };
  if (locale === undefined) return last === '.' ? { value: last } : { fault: 'unclear_number' };
  const role = new Intl.NumberFormat(locale, { numberingSystem: 'latn' })
    .formatToParts(12_345.6)
    .find(({ value }) => value === last)?.type;
  return role ? { value: role === 'decimal' ? last : undefined } : { fault: 'unclear_number' };
}

export type NumberFault = 'not_a_number' | 'unclear_number' | 'long_number';

export function readNumber(typed: string, locale?: string): Reading<number, NumberFault> {
  // A whole price ends in `,-` in German and Dutch.
  const text = plain(typed)
    .replace(/[−–]/g, '-')
    .replace(/،/g, ',')
    .replace(/(\d)[.,]-{1,2}$/, '$1');
  if (!/\d/.test(text) || /[_#]/.test(text)) return { fault: 'not_a_number' };
  const mark = decimalMarkOf(text, locale);
  if ('fault' in mark) return mark;
  const marked = text.replace(mark.value ?? '٫', '#').replace(/(\d)[.,'’٬ ](?=\d)/g, '$1_');
  const [, sign, whole, fraction = ''] = NUMBER.exec(marked) ?? [];
  if (whole === undefined) return { fault: 'not_a_number' };
  const digits = `${whole.replaceAll('_', '')}.${fraction}`;
  if (digits.replace(/^0+|0+$/g, '').length - 1 > MAX_DIGITS) return { fault: 'long_number' };
  return { value: Number(`${sign}${digits}`) || 0 };
}
