import { plural } from '../../../ui/index.ts';

export function describeRetention(days: number | null): string {
  return days === null ? 'Until deleted' : plural(days, 'day');
}
