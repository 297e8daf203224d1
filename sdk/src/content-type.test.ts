import { expect, test } from 'vitest';
import { FILE_TYPES } from '../../src/contract/file-types.ts';
import { CONTENT_TYPES, contentTypeOf } from './content-type.ts';

test('the table agrees with the server', () => {
  const canonical = Object.entries(FILE_TYPES).map(([extension, { mime }]) => [extension, mime]);
  expect(CONTENT_TYPES).toEqual(Object.fromEntries(canonical));
});

test.each([
  ['IMG_1.HEIC', 'image/heic'],
  ['a/b/notes.md', 'text/markdown'],
  ['.env', 'text/plain'],
  ['backup.tar.gz', 'application/gzip'],
  ['pdf', undefined],
  ['a.constructor', undefined],
  ['a.pdf/b', undefined],
])('%s is %s', (name, type) => {
  expect(contentTypeOf(name)).toBe(type);
});
