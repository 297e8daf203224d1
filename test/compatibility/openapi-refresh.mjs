// Adds the API's new routes and members to the snapshot, so that they are guarded too.
import { execSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';

// To take back something that was never released, delete the snapshot first.
const snapshot = new URL('openapi.snapshot.json', import.meta.url);
if (!existsSync(snapshot)) writeFileSync(snapshot, '{"paths":{},"webhooks":{},"components":{"schemas":{}}}');

const options = {
  cwd: new URL('../..', import.meta.url),
  stdio: 'inherit',
  env: { ...process.env, REFRESH_OPENAPI_SNAPSHOT: '1' },
};
execSync('node scripts/build.mjs server', options);
execSync('npx vitest run --project embedded test/compatibility/openapi.test.ts', options);
execSync('npx biome format --write test/compatibility/openapi.snapshot.json', options);
