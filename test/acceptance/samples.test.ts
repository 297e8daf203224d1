import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { type Extension, FILE_TYPES } from '../../src/contract/file-types.ts';
import { patch } from '../faults/senders.ts';
import { fixtureFor } from '../fixtures/index.ts';
import { useStowage } from '../support/stowage.ts';

const EXTENSIONS = Object.keys(FILE_TYPES) as Extension[];
/** Real files, in one folder for each extension. */
const SAMPLES = process.env.STOWAGE_SAMPLES_DIR ?? '';

const stowage = useStowage();

async function uploadInParts(filename: string, content: Buffer) {
  const { uploadId, resumableUrl } = await stowage.first.session({ filename, size: content.length });
  const half = Math.floor(content.length / 2);
  await patch(resumableUrl, 0, content.subarray(0, half));
  await patch(resumableUrl, half, content.subarray(half));
  await stowage.first.complete(uploadId);
  return stowage.first.settled(uploadId);
}

async function expectRoundTrip(name: string, content: Buffer, extension: Extension) {
  const client = stowage.first;
  for (const { session, file } of await Promise.all([
    client.upload(name, content),
    client.uploadDirect(name, content),
    uploadInParts(name, content),
  ])) {
    expect(session.status, `${name}: ${session.failureReason}`).toBe('COMPLETED');
    expect(file.mimeType).toBe(FILE_TYPES[extension].mime);
    const download = await fetch(file.url);
    expect(content.equals(Buffer.from(await download.arrayBuffer())), `${name} came back changed`).toBe(true);
  }
}

test.concurrent.each(EXTENSIONS)('a generated .%s goes through PUT, form and tus unchanged', (extension) =>
  expectRoundTrip(`fixture.${extension}`, fixtureFor(extension), extension),
);

describe.skipIf(!SAMPLES)('the files in STOWAGE_SAMPLES_DIR', () => {
  test.concurrent.each(EXTENSIONS)(
    'every .%s goes through PUT, form and tus unchanged',
    async (extension) => {
      const names = readdirSync(join(SAMPLES, extension));
      expect(names).not.toEqual([]);
      for (const name of names)
        await expectRoundTrip(name, readFileSync(join(SAMPLES, extension, name)), extension);
    },
  );
});
