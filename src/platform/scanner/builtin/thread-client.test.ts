import { pathToFileURL } from 'node:url';
import { expect, it, onTestFinished } from 'vitest';
import { bombs, bytes, eicar, gzip, zeros } from '../../../../test/fixtures/index.ts';
import { scanFolder } from '../../../../test/fixtures/scan-folder.ts';
import { UnavailableError } from '../../failures.ts';
import { createBuiltinScanner } from './index.ts';

const { target, buildThread, save } = scanFolder();

async function open(prelude = '', stallMs?: number) {
  const scanner = await createBuiltinScanner({
    blocklistPath: undefined,
    threadUrl: await buildThread(prelude),
    stallMs,
  });
  onTestFinished(scanner.close);
  return scanner;
}

it('answers for a small file while a long scan goes on', async () => {
  const scanner = await open();
  const long = scanner.scan(target(bombs.gzip())).catch(() => {});
  const short = scanner.scan(target(eicar()));
  expect(await Promise.race([long, short])).toMatchObject({ outcome: 'malware' });
});

it("gives a workspace's many scans no more of the thread than another's one", async () => {
  const scanner = await open();
  const [shorter, longer] = [16, 32].map((mebibytes) => target(gzip(zeros(mebibytes * 2 ** 20))));
  const ended: string[] = [];
  const scans = [...Array(10).fill({ ...shorter, workspaceId: 'many' }), { ...longer, workspaceId: 'one' }];
  await Promise.all(scans.map((each) => scanner.scan(each).then(() => ended.push(each.workspaceId))));
  // With equal turns for every scan, the longest would end last.
  expect(ended.indexOf('one')).toBeLessThan(5);
});

it.each([
  ['throws', 'throw new Error("broken")', /crashed: broken/, undefined],
  ['exits', 'process.exit(3)', /crashed/, undefined],
  ['hangs', 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)', /no progress/, 2500],
])('fails only the guilty file when the thread %s', async (_, fault, message, stallMs) => {
  const prelude = `import { parentPort as port } from 'node:worker_threads';
    port.on('message', ({ target }) => { if (target.extension === 'psd') { ${fault} } });`;
  const scanner = await open(prelude, stallMs);
  const targets = [target(bytes('guilty'), 'psd'), target(bytes('innocent')), target(eicar())];
  expect(await Promise.allSettled(targets.map((each) => scanner.scan(each)))).toMatchObject([
    { reason: { name: 'ThreadLostError', message: expect.stringMatching(message) } },
    { value: { outcome: 'clean' } },
    { value: { outcome: 'malware' } },
  ]);
  await scanner.check();
  expect(await scanner.scan(target(bytes('later')))).toEqual({ outcome: 'clean' });
});

it('is unavailable when its thread cannot start', async () => {
  const threadUrl = pathToFileURL(save('throw new Error("broken")', 'broken.mjs'));
  await expect(createBuiltinScanner({ blocklistPath: undefined, threadUrl })).rejects.toBeInstanceOf(
    UnavailableError,
  );
});
