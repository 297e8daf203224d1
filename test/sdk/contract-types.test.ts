import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';

test("the SDK's types are the server's, and catch a wrong route, input or result", () => {
  const { status, stdout } = spawnSync('node_modules/.bin/tsc', ['-p', 'test/sdk/tsconfig.json'], {
    encoding: 'utf8',
  });
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
});
