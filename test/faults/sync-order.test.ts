import { realpathSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import type { Reply } from '../support/client.ts';
import { hasPrograms } from '../support/services/programs.ts';
import { scratchDirectory } from '../support/stack.ts';
import { useStowage } from '../support/stowage.ts';
import { MIB, numberedText } from '../support/values.ts';
import { patch } from './senders.ts';
import { readTrace, type SystemCall, tracer } from './trace.ts';

describe.runIf(hasPrograms('strace'))('before an acknowledgement', () => {
  const directory = realpathSync(scratchDirectory());
  const [output, dataDir] = [join(directory, 'trace'), join(directory, 'data')];
  const log = join(dataDir, 'stowage.db-wal');
  afterAll(() => rmSync(directory, { recursive: true, force: true }));
  // What goes through io_uring makes no system call of its own.
  const stowage = useStowage({
    wrapper: tracer(output),
    env: { STOWAGE_DATA_DIR: dataDir, UV_USE_IO_URING: '0' },
  });

  /** The calls that had ended when the server began to send this reply. */
  async function callsBefore(reply: Reply, status: number) {
    expect(reply.status).toBe(status);
    const isReply = ({ path, text }: SystemCall) =>
      path.startsWith('socket:') &&
      text.includes('HTTP/1.1 2') &&
      text.includes(`${reply.headers.get('x-request-id')}`);
    await expect.poll(() => readTrace(output).some(isReply)).toBe(true);
    const calls = readTrace(output);
    const { began } = calls.find(isReply) as SystemCall;
    return calls.filter(({ ended }) => ended < began);
  }

  function syncAfter(calls: SystemCall[], earlier: SystemCall | undefined, paths: string[]) {
    const sync = calls.find(
      ({ kind, path, began }) => kind === 'sync' && paths.includes(path) && earlier && began > earlier.ended,
    );
    return sync ?? expect.unreachable(`No sync of ${paths} follows ${earlier?.text.slice(0, 200)}`);
  }

  /** The first write to the database's log that holds all these words, which must have been synced. */
  function syncedRow(calls: SystemCall[], ...words: string[]) {
    const row = calls.find(({ path, text }) => path === log && words.every((word) => text.includes(word)));
    syncAfter(calls, row, [log]);
    return row as SystemCall;
  }

  /** Makes a request that stores `count` blobs, and checks the order of each one's bytes, name and row. */
  async function expectDurable(request: () => Promise<Reply>, status: number, count = 1) {
    const before = await stowage.blobs();
    const calls = await callsBefore(await request(), status);
    const keys = (await stowage.blobs()).filter((key) => !before.includes(key));
    expect(keys).toHaveLength(count);
    for (const key of keys) {
      const blob = join(dataDir, 'blobs', key);
      const naming = calls.find(({ kind, path }) => kind === 'rename' && path === blob);
      const names = [blob, naming?.from ?? blob];
      const lastWrite = calls.findLast(({ kind, path }) => kind === 'write' && names.includes(path));
      const bytes = syncAfter(calls, lastWrite, names);
      expect(naming?.began, 'a blob gets its name once its bytes are safe').toBeGreaterThan(bytes.ended);

      const parents = calls.filter(
        ({ kind, path }) => kind === 'mkdir' && blob.startsWith(`${path}/`) && path !== dataDir,
      );
      const entries = [naming as SystemCall, ...parents].map((made) =>
        syncAfter(calls, made, [dirname(made.path)]),
      );
      expect(syncedRow(calls, key).began).toBeGreaterThan(Math.max(...entries.map(({ ended }) => ended)));
    }
  }

  test('of complete, the row is synced', async () => {
    const { uploadId, uploadUrl } = await stowage.first.session();
    await stowage.first.put(uploadUrl);
    const calls = await callsBefore(await stowage.first.complete(uploadId), 202);
    expect(syncedRow(calls, uploadId, 'PROCESSING')).toBeDefined();
  });

  // Small files and large ones may take different ways to the disk.
  describe.each([100, 10 * MIB])('of %i bytes, the bytes, directory and row are synced in turn', (size) => {
    const content = numberedText(size);

    test('by PUT', async () => {
      const { uploadUrl } = await stowage.first.session({ size });
      await expectDurable(() => stowage.first.put(uploadUrl, content), 200);
    });

    test('by direct upload', async () => {
      await expectDurable(
        () =>
          stowage.first.direct([
            ['a.txt', content],
            ['b.txt', content],
          ]),
        202,
        2,
      );
    });

    test('by one PATCH', async () => {
      const { resumableUrl } = await stowage.first.session({ size });
      await expectDurable(() => patch(resumableUrl, 0, content), 204);
    });

    test('by PATCH, as a part and as the end of the file', async () => {
      const { resumableUrl } = await stowage.first.session({ size: size + 20 });
      await expectDurable(() => patch(resumableUrl, 0, content.subarray(0, 20)), 204);
      await expectDurable(() => patch(resumableUrl, 20, content), 204);
    });
  });
});
