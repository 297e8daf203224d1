import { expect, test } from 'vitest';
import { send } from '../support/client.ts';
import { useStowage } from '../support/stowage.ts';

const stowage = useStowage();

test('a file goes in by either flow and comes back', async () => {
  for (const { file } of [
    await stowage.first.upload('a/b.txt'),
    await stowage.first.uploadDirect('报告 100%.txt'),
  ]) {
    expect((await send(file.url)).bytes.toString()).toBe('hello');
  }
  expect(await stowage.blobs()).toHaveLength(2);
});
