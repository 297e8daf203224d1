import { readFile, writeFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { useStowage } from '../support/stowage.ts';
import { breakingChanges } from './openapi-changes.ts';

const SNAPSHOT = new URL('openapi.snapshot.json', import.meta.url);
const server = useStowage();

// `node test/compatibility/openapi-refresh.mjs` records additions. It never records a breaking change.
// Run it before each release.
test('the API breaks no client of the snapshot', async () => {
  const served = await (await fetch(`${server.url}/api/v1/openapi.json`)).text();
  const current = JSON.parse(served.replaceAll(server.url, 'https://files.example.com'));
  expect(breakingChanges(JSON.parse(await readFile(SNAPSHOT, 'utf8')), current)).toEqual([]);
  if (process.env.REFRESH_OPENAPI_SNAPSHOT) await writeFile(SNAPSHOT, JSON.stringify(current));
});
