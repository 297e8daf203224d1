import { test } from 'vitest';
import { runKills } from '../support/kill-run.ts';
import { isScaled } from '../support/stack.ts';

const ENCRYPTED = { STOWAGE_ENCRYPTION_KEY: Buffer.alloc(32, 'soak').toString('base64') };
/** A thousand over the two stacks. A start on PostgreSQL and S3 takes twice as long. */
const KILLS = isScaled ? 150 : 350;

test.each([
  ['plain', {}, 100],
  ['encrypted', ENCRYPTED, 200],
])(
  `${KILLS} SIGKILLs under load lose no %s upload or event, and count none twice`,
  async (kind, env, seed) => {
    const figures = await runKills({ kills: KILLS, seed, env });
    process.stdout.write(`${isScaled ? 'scaled' : 'embedded'}, ${kind}: ${JSON.stringify(figures)}\n`);
  },
);
