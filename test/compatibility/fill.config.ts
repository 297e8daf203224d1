import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/compatibility/fill.ts'],
    testTimeout: 600_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 50 } },
  },
});
