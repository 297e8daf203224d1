/** Due dates as spreadsheets write them. */
import { LANGUAGES } from '../../../../../../src/contract/intakes/languages/index.ts';

export type DateOrder = 'day_first' | 'month_first';

/** Excel counts days from here, and shows the number in a cell that has lost its format. */
const SERIAL_START = Date.UTC(1899, 11, 30);
const TIME = /[T\s,]+(\d{1,2}):(\d\d)(?::\d\d(?:\.\d+)?)?\s*(?:([ap])\.?m\.?|Uhr)?$/i;
const YEAR_LAST = /^(\d{1,2})([./ -]) ?(\d{1,2})\2 ?(\d{4}|\d\d)\.?$/;

const MONTH_NAMES = Array.from({ length: 12 }, (_, month) =>
  LANGUAGES.map((language) =>
    new Date(2001, month).toLocaleString(language, { month: 'long' }).toLowerCase(),
  ),
);

/** A due day lasts to its end, in this browser's time zone. Gives nothing for a day that does not exist. */
export function dueOn(year: number, month: number, day: number, hour = 23, minute = 59): string | undefined {
  const date = new Date(year < 100 ? 2000 + year : year, month - 1, day, hour, minute, 59);
  const exists = date.getMonth() === month - 1 && date.getDate() === day && minute < 60;
  return exists && date.getFullYear() >= 1970 ? date.toISOString() : undefined;
}

function monthNamed(word: string): number {
  const start = word === 'mrz' ? 'mär' : word;
  const months = MONTH_NAMES.filter((names) => names.some((name) => name.startsWith(start)));
  return months.length === 1 ? MONTH_NAMES.indexOf(months[0] as string[]) + 1 : 0;
}

/** As year, month and day. */
function partsOf(text: string, order: DateOrder | undefined): number[] {
  const yearFirst =
    /^(\d{4})\D{1,2}(\d{1,2})\D{1,2}(\d{1,2})\D?$/.exec(text) ?? /^(\d{4})(\d\d)(\d\d)$/.exec(text);
  if (yearFirst) return yearFirst.slice(1).map(Number);
  const yearLast = YEAR_LAST.exec(text);
  if (yearLast) {
    const [, first, , second, year] = yearLast;
    return (order === 'month_first' ? [year, first, second] : [year, second, first]).map(Number);
  }
  if (/^[4-7]\d{4}([.,]\d+)?$/.test(text)) {
    const date = new Date(SERIAL_START + Number.parseInt(text, 10) * 86_400_000);
    return [date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate()];
  }
  // The last name of a month counts, since a weekday before it may look like one.
  const month = text
    .toLowerCase()
    .match(/\p{L}{3,}/gu)
    ?.map(monthNamed)
    .findLast(Boolean);
  const [first = 0, second = 0, ...more] = text.match(/\d+/g)?.map(Number) ?? [];
  if (!month || !second || more.length > 0) return [];
  return first > 31 ? [first, month, second] : [second, month, first];
}

export function readDue(cell: string, order: DateOrder | undefined): string | undefined {
  if (/^\d{4}-\d\d-\d\d[T ].+(Z|[+-]\d\d:?\d\d)$/.test(cell) && Date.parse(cell))
    return new Date(cell).toISOString();
  const [time = '', hours, minutes, half] = TIME.exec(cell) ?? [];
  const [year, month, day] = partsOf(cell.slice(0, cell.length - time.length), order);
  if (year === undefined || !month || !day) return undefined;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hours);
  // Spreadsheets add midnight to a date that has no time.
  return hour || Number(minutes) ? dueOn(year, month, day, hour, Number(minutes)) : dueOn(year, month, day);
}

/** What a column's own dates show, or else one of them that reads both ways. */
export function findDateOrder(cells: string[]): { order?: DateOrder; ambiguous?: string } {
  const dates = cells.flatMap((cell) => {
    const [, first, mark, second] = YEAR_LAST.exec(cell.replace(TIME, '')) ?? [];
    return mark ? [{ cell, mark, first: Number(first), second: Number(second) }] : [];
  });
  const dayFirst = dates.some(({ first, mark }) => first > 12 || mark === '.');
  const monthFirst = dates.some(({ second, mark }) => second > 12 && mark !== '.');
  if (dayFirst !== monthFirst) return { order: dayFirst ? 'day_first' : 'month_first' };
  return { ambiguous: dates.find(({ first, second }) => first !== second)?.cell };
}
