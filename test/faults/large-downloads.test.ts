// On Linux most bytes of a large download go from the file to the socket without passing through Node.
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, describe, expect, test } from 'vitest';
import { send } from '../support/client.ts';
import { useStowage } from '../support/stowage.ts';
import { MIB, numberedText, sha256, times } from '../support/values.ts';
import { actingLike } from './acting-like.ts';
import { descriptors, openFiles, sendAndFallSilent, wireForm } from './raw-connection.ts';

// More than the sockets' buffers take, and than one call sends.
const CONTENT = numberedText(20 * MIB + 17);
const DIGEST = sha256(CONTENT);

/** The digests of the bodies of replies that follow one another on a connection. */
function digestsIn(wire: Buffer) {
  const digests: string[] = [];
  for (let at = 0; at < wire.length; ) {
    const body = wire.indexOf('\r\n\r\n', at) + 4;
    at = body + Number(/content-length: (\d+)/i.exec(wire.toString('latin1', at, body))?.[1]);
    digests.push(sha256(wire.subarray(body, at)));
  }
  return digests;
}

describe.runIf(process.platform === 'linux')('a large download', () => {
  const stowage = useStowage();
  let url: string;
  beforeAll(async () => {
    ({ url } = (await stowage.first.upload('large.txt', CONTENT)).file);
  });

  function request(...requests: Record<string, string>[]) {
    const socket = connect(stowage.port, '127.0.0.1');
    socket.write(Buffer.concat(requests.map((headers) => wireForm('GET', url, headers))));
    return socket;
  }

  test('is whole for a client that reads slowly', async () => {
    const pieces: Buffer[] = [];
    for await (const piece of request({ connection: 'close' }))
      if (pieces.push(piece) % 16 === 1) await sleep(20);
    expect(digestsIn(Buffer.concat(pieces))).toEqual([DIGEST]);
  });

  test('of a range has exactly those bytes', async () => {
    const ranges = [
      [0, MIB - 1],
      [0, MIB],
      [1, 17 * MIB],
      [3 * MIB + 5, CONTENT.length - 1],
    ];
    for (const [start, end] of ranges) {
      const { status, bytes } = await send(url, { headers: { range: `bytes=${start}-${end}` } });
      expect([status, sha256(bytes)]).toEqual([206, sha256(CONTENT.subarray(start, end + 1))]);
    }
  });

  test('waits its turn among requests that were sent together', async () => {
    const wire = await buffer(request({}, { range: 'bytes=0-9' }, {}, { connection: 'close' }));
    expect(digestsIn(wire)).toEqual([DIGEST, sha256(CONTENT.subarray(0, 10)), DIGEST, DIGEST]);
  });

  test('gets no byte of others that are broken off, and they leave nothing open', async () => {
    const sockets = () => descriptors(stowage).filter((target) => target.startsWith('socket:')).length;
    const before = sockets();
    async function breakOff(bytes: number) {
      const socket = request({});
      for await (const _ of socket) if (socket.bytesRead > bytes) return socket.resetAndDestroy();
    }
    const inTurn = async (run: (index: number) => Promise<unknown>, count: number) => {
      for (let index = 0; index < count; index++) await run(index);
    };
    const whole = async () =>
      expect(digestsIn(await buffer(request({ connection: 'close' })))).toEqual([DIGEST]);
    await Promise.all([inTurn(whole, 4), times(4, () => inTurn((index) => breakOff(index * 100_000), 20))]);
    await expect.poll(() => openFiles(stowage)).toEqual([]);
    await expect.poll(sockets).toBeLessThanOrEqual(before);
  });

  test('that stalls holds up no other', async () => {
    // More than the threads of the pool.
    const stalled = await times(20, () => sendAndFallSilent(stowage, wireForm('GET', url)));
    await expect.poll(() => stalled.every(({ hasReply }) => hasReply())).toBe(true);
    expect(sha256((await send(url)).bytes)).toBe(DIGEST);
    for (const connection of stalled) connection.reset();
    await expect.poll(() => openFiles(stowage)).toEqual([]);
  });

  /** How much of one download the main thread wrote, which must arrive whole. */
  async function shareWrittenByNode() {
    const written = () =>
      Number(/wchar: (\d+)/.exec(readFileSync(`/proc/${stowage.pid}/task/${stowage.pid}/io`, 'utf8'))?.[1]);
    const before = written();
    expect(sha256((await send(url)).bytes)).toBe(DIGEST);
    return (written() - before) / CONTENT.length;
  }

  test('goes by sendfile, and without its package by plain writes', async () => {
    expect(await shareWrittenByNode()).toBeLessThan(0.9);
    await stowage.stop();
    await stowage.start(actingLike('noKoffi'));
    expect(await shareWrittenByNode()).toBeGreaterThanOrEqual(1);
    expect(stowage.logs().filter(({ level }) => level === 'error')).toEqual([]);
  });
});
