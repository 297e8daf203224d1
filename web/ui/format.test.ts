import { expect, test } from 'vitest';
import { formatBytes, formatDuration, formatRelative } from './format.ts';

test.each([
  [0, '0 B'],
  [1023, '1,023 B'],
  [1536, '1.5 KB'],
  [1024 ** 2 - 1, '1 MB'],
  [52_428_800, '50 MB'],
  [5 * 1024 ** 3, '5 GB'],
])('%d bytes read %s', (bytes, text) => {
  expect(formatBytes(bytes)).toBe(text);
});

test.each([
  [-20, 'just now'],
  [2, 'just now'],
  [30, 'in under a minute'],
  [-300, '5 minutes ago'],
  [-3590, '1 hour ago'],
  [7 * 86_400, 'in 7 days'],
])('%d seconds from now reads %s', (seconds, text) => {
  const now = Date.UTC(2026, 0, 15);
  expect(formatRelative(now + seconds * 1000, now)).toBe(text);
});

test.each([
  [0.2, '0:01'],
  [59.6, '1:00'],
  [750, '12:30'],
  [3723, '1:02:03'],
])('a recording of %d seconds lasts %s', (seconds, text) => {
  expect(formatDuration(seconds)).toBe(text);
});
