import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/platforms/**/*.test.ts'],
    maxWorkers: 1,
    testTimeout: 300_000,
    hookTimeout: 1_800_000,
    expect: { poll: { timeout: 90_000, interval: 200 } },
  },
});
