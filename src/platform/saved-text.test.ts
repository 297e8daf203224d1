import { expect, it } from 'vitest';
import { le } from '../../test/fixtures/bytes.ts';
import { decodeSavedText } from './saved-text.ts';

const TEXT = '# café\nsecond\n';
const utf16 = (text: string) => Buffer.from(text, 'utf16le');
const utf32 = (text: string) => le(4, ...[...text].map((character) => character.charCodeAt(0)));

it.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a mark', Buffer.from(`\ufeff${TEXT}`)],
  ['two marked files joined', Buffer.from('\ufeff# café\n\ufeffsecond\n')],
  ['Latin-1', Buffer.from(TEXT, 'latin1')],
  ['UTF-16LE', utf16(TEXT)],
  ['UTF-16BE', utf16(TEXT).swap16()],
  ['UTF-16LE with a mark', utf16(`\ufeff${TEXT}`)],
  ['UTF-16BE with a mark', utf16(`\ufeff${TEXT}`).swap16()],
  ['UTF-32LE with a mark', utf32(`\ufeff${TEXT}`)],
  ['UTF-32BE', utf32(TEXT).swap32()],
  ['CRLF and an end-of-file mark', Buffer.from('# café\r\nsecond\r\n\x1a')],
  ['CR', Buffer.from('# café\rsecond\r')],
])('reads %s, and leaves the bytes as they were', (_, saved) => {
  const before = Buffer.from(saved);
  expect(decodeSavedText(saved)).toBe(TEXT);
  expect(saved).toEqual(before);
});

it('reads an empty file', () => {
  expect(decodeSavedText(Buffer.alloc(0))).toBe('');
});
