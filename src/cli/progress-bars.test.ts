import { expect, test } from 'vitest';
import { ProgressBars } from './progress-bars.ts';

function draw(isTTY: boolean) {
  let written = '';
  const bars = new ProgressBars({ isTTY, write: (text) => (written += text) });
  bars.add('a\x1b[2J\u202e.txt').update(0.5);
  bars.above(() => {});
  bars.close();
  return written;
}

test('draws a bar with the name as text, and erases it at the end', () => {
  const written = draw(true);
  expect(written).toContain(`${'█'.repeat(10)}${'░'.repeat(10)} 50%      a\\u001b[2J\\u202e.txt\n`);
  expect(written.endsWith('\x1b[1A\r\x1b[J')).toBe(true);
});

test('draws nothing into a pipe or file', () => {
  expect(draw(false)).toBe('');
});
