const BYTE_UNITS = ['B', 'KB', 'MB', 'GB', 'TB', 'PB'];
const LOCALE = 'en';

type Moment = string | number | Date;

/** Units are powers of 1,024, so that the default file size limit reads "50 MB". */
export function formatBytes(bytes: number): string {
  let value = bytes;
  let unit = 0;
  while (value >= 1023.5 && unit < BYTE_UNITS.length - 1) {
    value /= 1024;
    unit += 1;
  }
  return `${value.toLocaleString(LOCALE, { maximumFractionDigits: value < 100 ? 1 : 0 })} ${BYTE_UNITS[unit]}`;
}

export function formatCount(count: number): string {
  return count.toLocaleString(LOCALE);
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

export function formatDate(moment: Moment): string {
  return new Date(moment).toLocaleDateString(LOCALE, { dateStyle: 'medium' });
}

export function formatDateTime(moment: Moment): string {
  return new Date(moment).toLocaleString(LOCALE, { dateStyle: 'medium', timeStyle: 'medium' });
}

/** "5 minutes ago" or "in 2 days"; beyond a month, the date. */
export function formatRelative(moment: Moment, now: number = Date.now()): string {
  const minutes = (new Date(moment).getTime() - now) / 60_000;
  const words = new Intl.RelativeTimeFormat(LOCALE);
  const distance = Math.abs(minutes);
  if (distance < 1) return minutes > 0.1 ? 'in under a minute' : 'just now';
  if (distance < 59.5) return words.format(Math.round(minutes), 'minute');
  if (distance < 23.5 * 60) return words.format(Math.round(minutes / 60), 'hour');
  if (distance < 30 * 1440) return words.format(Math.round(minutes / 1440), 'day');
  return formatDate(moment);
}

export function capitalize(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}
