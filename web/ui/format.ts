export { formatBytes } from '../../src/contract/byte-sizes.ts';

const LOCALE = 'en';

type Moment = string | number | Date;

export function formatCount(count: number): string {
  return count.toLocaleString(LOCALE);
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** As a player shows it: "0:07", "12:30" or "1:02:03". */
export function formatDuration(seconds: number): string {
  const whole = Math.max(1, Math.round(seconds));
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const padded = (part: number): string => String(part).padStart(2, '0');
  return `${hours > 0 ? `${hours}:${padded(minutes)}` : minutes}:${padded(whole % 60)}`;
}

export function formatSides({ width, height }: { width: number; height: number }): string {
  return `${formatCount(width)} × ${formatCount(height)}`;
}

export function formatDate(moment: Moment): string {
  return new Date(moment).toLocaleDateString(LOCALE, { dateStyle: 'medium' });
}

export function formatDateTime(moment: Moment, timeStyle: 'medium' | 'short' = 'medium'): string {
  return new Date(moment).toLocaleString(LOCALE, { dateStyle: 'medium', timeStyle });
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

/** Without the differences that a page does not show, such as doubled spaces. */
export function asItReads(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/** Adds the end of its id to the name of each item that reads like another. */
export function tellApart<Item extends { id: string; name: string }>(items: Item[]): Item[] {
  const counts = new Map<string, number>();
  for (const name of items.map((item) => asItReads(item.name))) counts.set(name, (counts.get(name) ?? 0) + 1);
  return items.map((item) =>
    counts.get(asItReads(item.name)) === 1
      ? item
      : { ...item, name: `${item.name} (ID …${item.id.slice(-6)})` },
  );
}
