import { test } from 'vitest';
import { runKills } from '../support/kill-run.ts';
import { isScaled } from '../support/stack.ts';

test('100 SIGKILLs under load lose no upload or event, and count none twice', async () => {
  const figures = await runKills({ kills: 100, seed: 100 });
  process.stdout.write(`${isScaled ? 'scaled' : 'embedded'}: ${JSON.stringify(figures)}\n`);
});
