import { describe, expect, test } from 'vitest';
import { FILE_TYPES } from '../../src/contract/file-types.ts';
import { fixtureFor, noise, programs } from '../fixtures/index.ts';
import { IMPOSTORS, VARIANTS } from '../fixtures/variants.ts';
import { expectError, send } from '../support/client.ts';
import { useStowage } from '../support/stowage.ts';

describe('an unusual but valid file', () => {
  const stowage = useStowage();

  test.concurrent.each(VARIANTS)('is stored unchanged: .%s, %s', async (extension, _, content) => {
    const name = `a.${extension}`;
    const results = await Promise.all([
      stowage.first.upload(name, content),
      stowage.first.uploadDirect(name, content),
    ]);
    for (const { session, file } of results) {
      expect(session.status, session.failureReason).toBe('COMPLETED');
      expect((await send(file.url)).bytes.equals(content)).toBe(true);
    }
  });
});

describe('wrong content', () => {
  const stowage = useStowage();

  test.concurrent.each(IMPOSTORS)('is named: .%s, %s', async (extension, _, content, reason) => {
    const { session, file } = await stowage.first.upload(`a.${extension}`, content);
    expect(session).toMatchObject({
      status: 'FAILED',
      failureReason: expect.stringMatching(/^content_mismatch: /),
    });
    expect(session.failureReason).toMatch(reason);
    expect(file).toBeUndefined();
    expectError(await stowage.first.direct([[`a.${extension}`, content]]), 400, 'VALIDATION_ERROR', reason);
  });

  test.concurrent.each(Object.keys(FILE_TYPES))(
    'includes a program and random bytes, as .%s',
    async (extension) => {
      const sendAs = (content: Buffer) => stowage.first.direct([[`a.${extension}`, content]]);
      expectError(await sendAs(programs.pe), 400, 'VALIDATION_ERROR', /compiled program/);
      expectError(await sendAs(noise(3000, extension)), 400, 'VALIDATION_ERROR', /binary data/);
    },
  );

  test('is never a file, leaves no bytes and uses no quota', async () => {
    const client = await stowage.workspace({ limits: { 'monthly-uploads': 1 } });
    const { session } = await client.upload('a.png', programs.elf);
    expect(session.failureReason).toMatch(/^content_mismatch: .*Linux executable/);
    expectError(await client.get(`/files/${session.fileId}`), 404, 'NOT_FOUND');
    expectError(await client.get(`/files/${session.fileId}/access`), 404, 'NOT_FOUND');
    await expect.poll(() => stowage.blobs()).toEqual([]);
    await expect.poll(() => stowage.temporaryFiles()).toEqual([]);
    expect((await client.upload('a.png', fixtureFor('png'))).session.status).toBe('COMPLETED');
  });

  test('is judged by the bytes that were sent last', async () => {
    const client = stowage.first;
    const good = fixtureFor('png');
    const bad = noise(good.length);
    for (const [first, last, status] of [
      [good, bad, 'FAILED'],
      [bad, good, 'COMPLETED'],
    ] as const) {
      const { uploadId, uploadUrl } = await client.session({ filename: 'a.png', size: good.length });
      for (const content of [first, last])
        expect((await client.put(uploadUrl, content, 'image/png')).status).toBe(200);
      await client.complete(uploadId);
      expect((await client.settled(uploadId)).session.status).toBe(status);
    }
  });
});
