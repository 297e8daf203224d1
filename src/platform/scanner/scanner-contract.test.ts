import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { bytes, eicar, fixtureFor, gzip, noise, tar, zip } from '../../../test/fixtures/index.ts';
import { scanFolder } from '../../../test/fixtures/scan-folder.ts';
import { startClamd } from '../../../test/support/services/clamd.ts';
import { hasPrograms } from '../../../test/support/services/programs.ts';
import { UnavailableError } from '../failures.ts';
import { createBuiltinScanner } from './builtin/index.ts';
import { createClamdScanner } from './clamd/index.ts';
import type { Scanner } from './scanner.ts';

const { target, buildThread } = scanFolder();

function describeContract(open: () => Promise<Scanner>) {
  let scanner: Scanner;
  beforeAll(async () => {
    scanner = await open();
  });
  afterAll(() => scanner.close());

  it('is reachable', () => expect(scanner.check()).resolves.toBeUndefined());

  it.each(['txt', 'pdf', 'docx', 'tgz'] as const)('clears a clean .%s', async (extension) => {
    expect(await scanner.scan(target(fixtureFor(extension), extension))).toEqual({ outcome: 'clean' });
  });

  it('clears an empty file and a large one', async () => {
    for (const size of [0, 5_000_000])
      expect(await scanner.scan(target(noise(size)))).toEqual({ outcome: 'clean' });
  });

  it.each([
    ['alone', eicar()],
    ['at the end of a large file', bytes(noise(5_000_000), eicar())],
    ['in a ZIP', zip({ 'a.txt': eicar() })],
    ['in a .tar.gz', gzip(tar({ 'a.txt': eicar() }))],
  ])('finds EICAR %s', async (_, content) => {
    expect(await scanner.scan(target(content))).toEqual({
      outcome: 'malware',
      reason: expect.stringMatching(/eicar/i),
    });
  });

  it('gives each of many scans at once its own verdict', async () => {
    const infected = Array.from({ length: 24 }, (_, index) => index % 3 === 0);
    const targets = infected.map((is, seed) =>
      target(zip({ a: noise(300_000, seed), b: is ? eicar() : 'b' })),
    );
    const verdicts = await Promise.all(targets.map((each) => scanner.scan(each)));
    expect(verdicts.map(({ outcome }) => outcome === 'malware')).toEqual(infected);
  });

  it.each([
    ['missing', { path: '/nonexistent/file' }],
    ['shorter than recorded', { size: 1000 }],
  ])('counts a file that is %s against that file', async (_, fault) => {
    const error = await scanner.scan({ ...target(bytes('text')), ...fault }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(Error);
    expect(error).not.toBeInstanceOf(UnavailableError);
    expect(await scanner.scan(target(bytes('text')))).toEqual({ outcome: 'clean' });
  });

  it('is unavailable once closed, to a scan under way too', async () => {
    const closing = await open();
    const underWay = expect(closing.scan(target(noise(1000)))).rejects.toBeInstanceOf(UnavailableError);
    await closing.close();
    await underWay;
    await expect(closing.scan(target(noise(1000)))).rejects.toBeInstanceOf(UnavailableError);
    await expect(closing.check()).rejects.toBeInstanceOf(UnavailableError);
  });
}

describe('the built-in scanner', () => {
  describeContract(async () =>
    createBuiltinScanner({ blocklistPath: undefined, threadUrl: await buildThread() }),
  );
});

describe.skipIf(!hasPrograms('clamd'))('the clamd scanner', () => {
  let clamd: Awaited<ReturnType<typeof startClamd>>;
  beforeAll(async () => {
    clamd = await startClamd();
    return clamd.dispose;
  });
  describeContract(async () =>
    createClamdScanner({ host: '127.0.0.1', port: Number(new URL(clamd.address).port) }),
  );
});
