import { defineConfig } from 'vitest/config';
import { hasPrograms } from './test/support/services/programs.ts';

const limits = {
  testTimeout: 120_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 60_000, interval: 100 } },
};
/** A worker runs one file after another, and loads the helpers once. So no helper registers a hook as it loads. */
const outside = { ...limits, isolate: false, unstubGlobals: true };
const withServices = { ...outside, globalSetup: ['test/support/services/global-setup.ts'] };
const hasServices = hasPrograms('postgres', 'minio', 'clamd');

/** What neither list names runs once, on the embedded stack. */
const BOTH_STACKS = [
  'test/{acceptance,contract,model}/**/*.test.ts',
  'test/compatibility/unfinished-uploads.test.ts',
];
/** Too slow to run twice in CI. There they run on the embedded stack, and on the other in the soak. */
const SLOW_ON_SCALED = [
  'test/acceptance/{hostile-input,sign-in,content-check,client-commands,tokens,limited-members,intake-pages}.test.ts',
  'test/acceptance/{samples,correct-type,names-and-types,openapi,pages,errors,serve,operator-commands}.test.ts',
  'test/acceptance/{accounts,accounts-setup,webhook-management,intake-building,intake-gates,plans,sign-up}.test.ts',
  'test/model/**/*.test.ts',
];
const ACCEPTANCE = ['test/acceptance/**/*.test.ts'];
/** CI runs the acceptance tests with encryption on PostgreSQL and S3, and without on SQLite. The soak swaps them. */
const encrypted = { env: { TEST_ENCRYPTION: 'on' } };
const SCALED_ONLY = ['test/cluster/**/*.test.ts'];
const SOAK = ['test/soak/**/*.test.ts'];
/** `npm run test:platforms` runs these. */
const PLATFORMS = ['test/platforms/**'];
const isSoak = process.env.npm_lifecycle_event === 'soak';
const soakLimits = { testTimeout: 3_600_000 };

const projects = isSoak
  ? [
      { ...limits, ...soakLimits, name: 'embedded', include: SOAK },
      { ...outside, ...encrypted, name: 'encrypted', include: ACCEPTANCE },
      {
        ...withServices,
        ...soakLimits,
        name: 'scaled',
        include: [...SOAK, ...SLOW_ON_SCALED, ...ACCEPTANCE],
      },
    ]
  : [
      { ...limits, isolate: false, name: 'unit', include: ['{src,web}/**/*.test.ts'] },
      // It replaces a module, so each file needs a process of its own.
      { ...limits, name: 'unit-sdk', include: ['sdk/**/*.test.ts'] },
      {
        ...outside,
        name: 'embedded',
        include: ['test/**/*.test.ts'],
        exclude: [...SOAK, ...SCALED_ONLY, ...PLATFORMS],
      },
      {
        ...withServices,
        ...encrypted,
        name: 'scaled',
        include: [...BOTH_STACKS, ...SCALED_ONLY],
        exclude: process.env.STOWAGE_TEST_POOLER ? [] : SLOW_ON_SCALED,
      },
    ];

export default defineConfig({
  test: {
    // Most of a test's time is spent waiting on the server, so more files run at once than there are cores.
    maxWorkers: isSoak ? 1 : 4,
    globalSetup: ['test/support/announce-skips.ts', 'test/support/temporary-folder.ts'],
    projects: projects.filter(({ name }) => name !== 'scaled' || hasServices).map((test) => ({ test })),
  },
});
