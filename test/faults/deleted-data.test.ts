import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Stowage, startStowage } from '../support/stowage.ts';
import { HOUR, sha256 } from '../support/values.ts';

/** The distinct matches in the bytes of the database and its log. */
function traces({ dataDir }: Stowage, pattern: RegExp) {
  const files = readdirSync(dataDir).filter((name) => /\.db(-wal)?$/.test(name));
  return new Set(files.flatMap((name) => readFileSync(join(dataDir, name), 'latin1').match(pattern) ?? []));
}

/** Digits would be spelt differently in a name's sort key. */
const lettersOf = (hex: string) => hex.replace(/\d/g, (digit) => 'ghijklmnop'[digit]);

test('deleted names and metadata leave the bytes of the database, while uploads go on', async () => {
  const stowage = await startStowage({ movableClock: true });
  const client = await stowage.workspace();
  const upload = async (mark: string) =>
    (await client.upload(`${mark}.txt`, 'hello', { metadata: { note: `${mark} `.repeat(100) } })).file;
  const marks = (kind: string, count: number) =>
    Array.from({ length: count }, (_, index) => `${kind}-${lettersOf(sha256(`${index}`).slice(0, 12))}`);
  const [gone] = await Promise.all(
    [marks('gone', 60), marks('kept', 20)].map((all) => Promise.all(all.map(upload))),
  );
  for (const { fileId } of gone) expect((await client.delete(`/files/${fileId}`)).status).toBe(200);
  expect(traces(stowage, /gone-\w{12}/g).size).toBeGreaterThan(0);

  await stowage.advanceClock(17 * HOUR);
  const rewrites = () => stowage.logs().filter(({ msg }) => msg.startsWith('Rewrote the database'));
  while (rewrites().length === 0) expect((await client.upload()).session.status).toBe('COMPLETED');
  expect(traces(stowage, /gone-\w{12}/g)).toEqual(new Set());
  expect(traces(stowage, /kept-\w{12}/g).size).toBe(20);
  expect(await stowage.sql('pragma integrity_check')).toEqual([{ integrity_check: 'ok' }]);
  expect(await stowage.json(['verify'])).toMatchObject({ ok: true });
  expect(rewrites()).toHaveLength(1);
});
