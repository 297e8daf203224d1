import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { describe, expect, it, onTestFinished } from 'vitest';
import { bytes, eicar, nestedZip, noise } from '../../../../test/fixtures/index.ts';
import { scanFolder } from '../../../../test/fixtures/scan-folder.ts';
import { startClamd } from '../../../../test/support/services/clamd.ts';
import { hasPrograms } from '../../../../test/support/services/programs.ts';
import { UnavailableError } from '../../failures.ts';
import { askClamd, DEFAULT_TIMEOUTS } from './connection.ts';
import { createClamdScanner, inspectClamd } from './index.ts';

const MIB = 2 ** 20;
const { target, folder } = scanFolder();
const small = target(bytes('A note.\n'));
const large = target(noise(12 * MIB));

function overLimit(setting: string) {
  return { outcome: 'unscannable', reason: expect.stringContaining(setting) };
}

describe.skipIf(!hasPrograms('clamd'))('with a real clamd', () => {
  async function start(settings = {}) {
    const clamd = await startClamd(settings);
    onTestFinished(clamd.dispose);
    const address = { host: '127.0.0.1', port: Number(new URL(clamd.address).port) };
    return { clamd, address, scanner: createClamdScanner(address) };
  }

  it.each([
    ['StreamMaxLength', { StreamMaxLength: '2M' }, /refuses.*StreamMaxLength limit/],
    ['MaxFileSize', { MaxFileSize: '2M' }, /refuses.*MaxFileSize limit/],
    ['MaxFileSize', { MaxFileSize: '2M', AlertExceedsMax: 'no' }, /without scanning/],
    ['MaxScanSize', { MaxScanSize: '2M', AlertExceedsMax: 'no' }, /without scanning/],
  ])('a file past %s (%o) is neither clean nor malware', async (setting, settings, problem) => {
    const { scanner, address } = await start(settings);
    for (let again = 0; again < 10; again++) expect(await scanner.scan(large)).toEqual(overLimit(setting));
    expect(await scanner.scan(small)).toEqual({ outcome: 'clean' });
    expect(await inspectClamd(address, 12 * MIB)).toMatchObject({
      scansLargestFile: false,
      problem: expect.stringMatching(problem),
    });
  });

  it('names the limit on nesting', async () => {
    const { scanner } = await start({ MaxRecursion: 3 });
    expect(await scanner.scan(target(nestedZip(noise(100), 6)))).toEqual(overLimit('MaxRecursion'));
  });

  it.each([
    [{ MaxFileSize: '10M', MaxScanSize: '8M' }, true],
    [{ MaxFileSize: '10M', MaxScanSize: '8M', AlertExceedsMax: 'no' }, false],
    [{ MaxFileSize: '10M', MaxScanSize: '8M', ScanArchive: 'no' }, false],
    [{ MaxFileSize: '4M', MaxScanSize: '16M' }, false],
  ])('with %o, its OK covers what lay past the bounds: %s', async (settings, isCovered) => {
    const { scanner } = await start(settings);
    const neverCovered = ['encrypted', 'damaged', 'format'] as const;
    const gaps = ['bytes', 'depth', 'entries', 'compression', ...neverCovered] as const;
    expect(await scanner.scan({ ...small, gaps: [...gaps] })).toEqual({
      outcome: 'clean',
      gaps: isCovered ? neverCovered : gaps,
    });
  });

  it('reports a clamd that scans exactly the largest size, over a Unix socket', async () => {
    const path = join(folder, 'clamd.sock');
    await start({ LocalSocket: path, StreamMaxLength: '8M' });
    expect(await inspectClamd({ path }, 8 * MIB)).toEqual({
      version: expect.stringMatching(/^ClamAV \d/),
      signaturesDate: undefined,
      scansLargestFile: true,
      problem: undefined,
    });
    expect(await inspectClamd({ path }, 8 * MIB + 1)).toMatchObject({ scansLargestFile: false });
  });

  it('is unavailable while clamd is down, and recovers', async () => {
    const { clamd, scanner, address } = await start();
    await clamd.stop();
    await expect(scanner.scan(small)).rejects.toBeInstanceOf(UnavailableError);
    await expect(scanner.check()).rejects.toThrow(/STOWAGE_CLAMD/);
    await expect(inspectClamd(address, MIB)).rejects.toBeInstanceOf(UnavailableError);
    await clamd.start();
    expect(await scanner.scan(target(eicar()))).toMatchObject({ outcome: 'malware' });
  });
});

it('a refusal is read although the hang-up behind it fails the next write', async () => {
  // In a thread, so that it can answer and hang up while this one is held between two writes.
  const step = new Int32Array(new SharedArrayBuffer(4));
  const clamd = new Worker(
    `const { parentPort, workerData: step } = require('node:worker_threads');
    const server = require('node:net').createServer({ pauseOnConnect: true }, (socket) => {
      Atomics.wait(step, 0, 0);
      socket.write('INSTREAM size limit exceeded. ERROR\\0', () => socket.resetAndDestroy());
      socket.on('close', () => (Atomics.store(step, 0, 2), Atomics.notify(step, 0)));
    }).listen(0, '127.0.0.1', () => parentPort.postMessage(server.address().port));`,
    { eval: true, workerData: step },
  );
  onTestFinished(async () => void (await clamd.terminate()));
  const [port] = await once(clamd, 'message');
  function* chunks() {
    yield noise(1000);
    Atomics.store(step, 0, 1);
    Atomics.notify(step, 0);
    Atomics.wait(step, 0, 1, 60_000);
    for (let more = 0; more < 100; more++) yield noise(1000);
  }
  const exchange = { command: 'INSTREAM' as const, chunks: chunks(), timeouts: DEFAULT_TIMEOUTS };
  expect(await askClamd({ host: '127.0.0.1', port }, exchange)).toContain('size limit exceeded');
});

describe('with a clamd that misbehaves', () => {
  let count = 0;

  /** Answers PING and VERSION, and leaves a stream to `onStream`. */
  async function fakeClamd(onStream: (socket: Socket) => void) {
    const path = join(folder, `fake-${count++}.sock`);
    const server = createServer((socket) => {
      socket.on('error', () => {});
      socket.once('data', (command) => {
        if (command.includes('PING')) socket.end('PONG\0');
        else if (command.includes('VERSION')) socket.end('ClamAV 1.4.3/27500/Mon Dec 21 09:30:00 2026\0');
        else onStream(socket);
      });
    });
    await once(server.listen(path), 'listening');
    onTestFinished(() => void server.close());
    return { path };
  }

  it.each([
    ['hangs up', (socket: Socket) => socket.destroy(), 'Error'],
    ['stops reading', (socket: Socket) => socket.pause(), 'Error'],
    ['says OK before the end', (socket: Socket) => socket.pause().write('stream: OK\0'), 'Error'],
    [
      'has no memory',
      (socket: Socket) => socket.write("stream: Can't allocate memory ERROR\0"),
      'UnavailableError',
    ],
    ['speaks another protocol', (socket: Socket) => socket.write('220 ready\0'), 'UnavailableError'],
  ])('clears nothing when it %s', async (what, onStream, name) => {
    const scanMs = what === 'stops reading' ? 200 : 60_000;
    const scanner = createClamdScanner(await fakeClamd(onStream), { commandMs: 60_000, scanMs });
    await expect(scanner.scan(large)).rejects.toMatchObject({ name });
  });

  it("reads the signatures' date", async () => {
    const address = await fakeClamd((socket) => socket.write('stream: Eicar-Signature FOUND\0'));
    expect(await inspectClamd(address, MIB)).toMatchObject({
      version: 'ClamAV 1.4.3',
      signaturesDate: new Date(2026, 11, 21, 9, 30),
    });
  });
});
