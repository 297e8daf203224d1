import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { runStowage } from '../support/command.ts';
import { scratchDirectory } from '../support/stack.ts';

const scratch = scratchDirectory();
writeFileSync(join(scratch, 'a-file'), '');
afterAll(() => rmSync(scratch, { recursive: true }));

test.each([
  ['STOWAGE_PORT', 'http'],
  ['STOWAGE_DATA_DIR', 'a-file'],
  ['STOWAGE_SECRET', 'hunter2'],
  ['STOWAGE_DATABASE_URL', 'mysql://user:hunter2@localhost/stowage'],
  ['STOWAGE_BLOCKLIST', 'missing.txt'],
])('a wrong %s stops the start with one line that names it, and no password', async (name, value) => {
  const { code, stderr } = await runStowage(
    ['serve'],
    { STOWAGE_DATA_DIR: 'data', [name]: value },
    { cwd: scratch },
  );
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(new RegExp(`^stowage: [^\\n]*${name}[^\\n]*\\n$`)),
  ]);
  expect(stderr).not.toContain('hunter2');
});

test('data goes in ./stowage-data by default', async () => {
  expect((await runStowage(['init'], {}, { cwd: scratch })).stdout).toContain(
    'curl http://localhost:4000/api/v1/uploads/direct',
  );
  expect(existsSync(join(scratch, 'stowage-data', 'secret'))).toBe(true);
});
