import { fileURLToPath } from 'node:url';

/** The environment in which the program meets these oddities of `odd-machine.cjs`. */
export const actingLike = (oddities: string) => ({
  NODE_OPTIONS: `--require "${fileURLToPath(new URL('odd-machine.cjs', import.meta.url))}"`,
  TEST_ODDITIES: oddities,
});
