import { type Command, InvalidArgumentError } from 'commander';
import { parseByteSize } from '../contract/byte-sizes.ts';
import type { LimitOverrides, Limits } from '../contract/plans.ts';

/** Commander turns each flag into the name of its limit. */
const FLAGS: Record<keyof Limits, [flag: string, description: string]> = {
  maxFileSize: ['--max-file-size <size>', 'largest file, up to 5GiB'],
  sessionsPerMinute: ['--sessions-per-minute <count>', 'for each key'],
  pendingSessions: ['--pending-sessions <count>', 'for each project'],
  monthlyUploads: ['--monthly-uploads <count>', 'completed uploads in a UTC month'],
  monthlyAttempts: ['--monthly-attempts <count>', 'sessions created in a UTC month'],
  storageBytes: ['--storage-bytes <size>', 'of all stored files'],
  monthlyTrafficBytes: ['--monthly-traffic-bytes <size>', 'served in a UTC month'],
  readsPerMinute: ['--reads-per-minute <count>', 'for each key'],
};
export const FLAG_LIMITS = Object.keys(FLAGS) as (keyof Limits)[];

type LimitValue = number | 'none' | 'default';
export type LimitFlags = Partial<Record<keyof Limits, LimitValue>>;

function parseLimit(typed: string, isSize: boolean): LimitValue {
  const text = typed.trim().toLowerCase();
  if (text === 'none' || text === 'default') return text;
  const value = isSize || /^\d+$/.test(text) ? parseByteSize(text) : undefined;
  if (value !== undefined) return value;
  throw new InvalidArgumentError(
    `Give ${isSize ? 'a size such as 200MiB' : 'a whole number'}, "none" or "default".`,
  );
}

export function addLimitOptions(command: Command): void {
  for (const [flag, description] of Object.values(FLAGS)) {
    command.option(flag, description, (text) => parseLimit(text, flag.endsWith('<size>')));
  }
}

/** Each under the name of its flag. */
export function limitRows(limits: Limits, overrides: LimitOverrides = {}): string[][] {
  return FLAG_LIMITS.map((name) => [
    FLAGS[name][0].slice(2, FLAGS[name][0].indexOf(' ')),
    `${limits[name] ?? 'none'}${name in overrides ? ' (overridden)' : ''}`,
  ]);
}
