import { defineConfig } from 'vitest/config';

const limits = { testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    projects: [
      { test: { ...limits, name: 'unit', include: ['{src,sdk,web}/**/*.test.ts'] } },
      { test: { ...limits, name: 'embedded', include: ['test/**/*.test.ts'] } },
    ],
  },
});
