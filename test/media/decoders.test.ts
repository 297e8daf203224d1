/** A script stands in for ffmpeg, so that a test can hold a decoder up or end it. */
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { be, bytes, png } from '../fixtures/index.ts';
import { type Client, expectError, send } from '../support/client.ts';
import { runStowage } from '../support/command.ts';
import { accessUrl, madeBy, pictureAt } from '../support/pictures.ts';
import { hasPrograms } from '../support/services/programs.ts';
import { type Env, scratchDirectory } from '../support/stack.ts';
import { startStowage } from '../support/stowage.ts';
import { statusCounts, times } from '../support/values.ts';

async function startWithScript(env: Env) {
  const folder = scratchDirectory();
  const [program, script, calls] = ['ffmpeg', 'script', 'calls'].map((name) => join(folder, name));
  writeFileSync(program, `#!/bin/sh\necho $PPID >> ${calls}\n. ${script}\n`, { mode: 0o755 });
  const stowage = await startStowage({ env: { STOWAGE_FFMPEG: program, ...env } });
  const movie = madeBy('ffmpeg -f lavfi -i color=size=16x16:duration=1 out.mp4');
  return {
    stowage,
    video: (await stowage.first.upload('a.mp4', movie)).file,
    script,
    runs: (commands: string) => writeFileSync(script, commands),
    decoders: () => (existsSync(calls) ? readFileSync(calls, 'utf8').trim().split('\n').map(Number) : []),
  };
}

async function expectThumbnail(client: Client) {
  const { file } = await client.upload('a.png', png(100, 100), { isPublic: true });
  expect((await pictureAt(`${file.url}?variant=thumb_64`)).width).toBe(64);
}

const WHILE_DECODER_LIVES = 'while kill -0 $PPID; do sleep 0.2; done';

describe.skipIf(!hasPrograms('ffmpeg'))('decoders', () => {
  test('a crash, a time-out or too large an image fails that picture alone, with its cause', async () => {
    const { stowage, video, script, runs, decoders } = await startWithScript({
      STOWAGE_DECODER_MEMORY: '512MiB',
    });
    const client = stowage.first;
    const refusal = async (file: { fileId: string }, query: string, cause: RegExp) =>
      expectError(await send(await accessUrl(client, file, query)), 400, 'VALIDATION_ERROR', cause);

    runs(`env > ${script}.env; kill -SEGV $PPID`);
    await refusal(video, 'width=1', /decoder crashed/);
    expect(readFileSync(`${script}.env`, 'utf8')).not.toContain('STOWAGE_');
    const callsSoFar = decoders().length;
    await refusal(video, 'width=1', /decoder crashed/);
    expect(decoders()).toHaveLength(callsSoFar);

    const frame = bytes([0x2c], [0, 0, 0, 0], be(2, 0x3030, 0x3030), [0, 2, 2, 0x44, 1, 0, 0x3b]);
    const huge = bytes('GIF89a', be(2, 0x3030, 0x3030), [0x80, 0, 0], be(3, 0, 0xffffff), frame);
    const { file } = await client.upload('huge.gif', huge, { analyze: true });
    expect(file.info).toMatchObject({ width: 12_336, height: 12_336 });
    await refusal(file, 'width=64', /12336 × 12336 is too large.*STOWAGE_DECODER_MEMORY/);
    await expectThumbnail(client);

    await stowage.kill();
    await stowage.start({ STOWAGE_DECODER_SECONDS: '1' });
    runs(WHILE_DECODER_LIVES);
    await refusal(video, 'width=2', /longer than the limit of 1 s/);
  });

  test("one workspace's queue fills up and holds up nobody else, and no decoder outlives the server", async () => {
    const { stowage, video, runs, decoders } = await startWithScript({ STOWAGE_DECODER_SECONDS: '600' });
    const neighbour = await stowage.workspace();
    runs(WHILE_DECODER_LIVES);
    // One for each core runs, up to four in this budget, and 200 wait.
    const urls = await times(205, (at) => accessUrl(stowage.first, video, `width=${at + 1}`));
    const waiting = urls.map((url) => send(url).catch(() => ({ status: 0 })));
    const first = await Promise.race(waiting);
    expectError(first as Awaited<ReturnType<typeof send>>, 503, 'UNAVAILABLE', /Too many pictures/);
    expect('headers' in first && first.headers.get('retry-after')).toBe('5');

    await expectThumbnail(neighbour);
    expect((await neighbour.upload('a.png', png(), { transform: {} })).session.status).toBe('COMPLETED');
    expect((await stowage.first.upload()).session.status).toBe('COMPLETED');

    await expect.poll(decoders).not.toEqual([]);
    await stowage.kill();
    expect(statusCounts(await Promise.all(waiting))).not.toHaveProperty('200');
    const isRunning = (pid: number) => existsSync(`/proc/${pid}/cwd`);
    await expect.poll(() => decoders().filter(isRunning)).toEqual([]);
  });

  test('doctor tries ffmpeg', async () => {
    const doctor = async (STOWAGE_FFMPEG: string) =>
      (await runStowage(['doctor'], { STOWAGE_DATA_DIR: scratchDirectory(), STOWAGE_FFMPEG })).stdout;
    expect(await doctor('ffmpeg')).toMatch(/ffmpeg version \S+ makes the posters/);
    expect(await doctor('no-such-program')).toContain('STOWAGE_FFMPEG names does not run');
  });

  test('many requests for one picture make it once', async () => {
    const { stowage, video, runs, decoders } = await startWithScript({});
    runs('exec ffmpeg "$@"');
    const url = await accessUrl(stowage.first, video, 'width=8');
    expect(statusCounts(await times(20, () => send(url)))).toEqual({ 200: 20 });
    await pictureAt(await accessUrl(stowage.first, video, 'width=8&fit=cover&page=1&format=auto'));
    expect(decoders()).toHaveLength(1);
  });
});
