import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ERROR_STATUS } from '../../src/contract/errors.ts';
import { BUILT_IN } from '../../src/platform/database/migrations/0027-plans.ts';

const page = readFileSync('docs/errors-and-limits.md', 'utf8');

test('the guide lists every error with its status', () => {
  const rows = [...page.matchAll(/^\| (\d{3}) \| `(\w+)`/gm)].map(([, status, code]) => [
    code,
    Number(status),
  ]);
  expect(Object.fromEntries(rows)).toEqual(ERROR_STATUS);
});

test.each(['sessionsPerMinute', 'pendingSessions', 'monthlyUploads', 'monthlyAttempts'])(
  'it gives the %s of each plan',
  (limit) => {
    const cells = BUILT_IN.map(([, , limits]) => limits[limit]?.toLocaleString('en-US') ?? 'none');
    expect(page).toContain(`| ${cells.join(' | ')} |`);
  },
);
