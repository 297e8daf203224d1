/** The start of the UTC calendar month that holds `time`, or of one that many months later. */
export function monthStart(time: number, monthsLater = 0): number {
  const date = new Date(time);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + monthsLater);
}

/** Such as `2026-01`. */
export function monthName(time: number): string {
  return new Date(time).toISOString().slice(0, 7);
}
