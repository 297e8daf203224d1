import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { zip } from '../fixtures/archives.ts';
import { startClamd } from '../support/services/clamd.ts';
import { hasPrograms } from '../support/services/programs.ts';
import { startStowage } from '../support/stowage.ts';

const read = (path) => readFileSync(path, 'utf8');
const [recommended] = /^StreamMaxLength [^`]+yes$/m.exec(read('docs/scanning.md'));
const settings = recommended.split('\n').map((line) => line.split(' '));

test('the guide, the dashboard and Compose recommend the same clamd settings', () => {
  expect(read('web/dashboard/pages/overview/set-up-warnings.tsx')).toContain(recommended);
  const inCompose = [...read('deploy/compose.yaml').matchAll(/CLAMD_CONF_(\w+): "?(\w+)/g)];
  expect(inCompose.map(([, name, value]) => [name, value])).toEqual(settings);
});

test.skipIf(!hasPrograms('clamd'))('they pass a ZIP of 10,500 files', async () => {
  const clamd = await startClamd(Object.fromEntries(settings));
  onTestFinished(clamd.dispose);
  const stowage = await startStowage({ env: { STOWAGE_CLAMD: clamd.address } });
  const files = Array.from({ length: 10_500 }, (_, index) => [`${index}.txt`, `The note numbered ${index}.`]);
  const { session, file } = await stowage.first.upload('notes.zip', zip(Object.fromEntries(files)));
  expect(session.status).toBe('COMPLETED');
  expect((await stowage.first.get(`/files/${file.fileId}`)).body.file.scannedBy).toContain('clamav');
});
