import { test } from 'vitest';
import { runKills } from '../support/kill-run.ts';
import { MINUTE } from '../support/values.ts';

test('five SIGKILLs under load lose no upload or event, and count none twice', {
  timeout: 5 * MINUTE,
}, async () => {
  await runKills({ kills: 5, seed: 1 });
});
