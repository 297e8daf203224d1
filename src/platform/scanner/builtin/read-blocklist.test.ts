import fc from 'fast-check';
import { expect, it } from 'vitest';
import { le } from '../../../../test/fixtures/bytes.ts';
import { scanFolder } from '../../../../test/fixtures/scan-folder.ts';
import { sha256 } from '../../../../test/support/values.ts';
import { Blocklist } from './blocklist.ts';
import { readBlocklist } from './read-blocklist.ts';

const { save } = scanFolder();
const [A, B, C] = ['a', 'b', 'c'].map(sha256) as [string, string, string];
const LIST = `# café\n${A}\u00a0résumé.pdf\n${B}\n`;
const utf16 = (text: string) => Buffer.from(text, 'utf16le');
const utf32 = (text: string) => le(4, ...[...text].map((character) => character.charCodeAt(0)));

it.each([
  ['two marked files joined', `\ufeff${A}\n\ufeff${B}\n`],
  ['Latin-1', Buffer.from(LIST, 'latin1')],
  ['UTF-16LE with no mark', utf16(LIST)],
  ['UTF-16BE with no mark', utf16(LIST).swap16()],
  ['UTF-16BE with a Chinese comment', utf16(`\ufeff# 以上不用\n${LIST}`).swap16()],
  ['UTF-32LE', utf32(`\ufeff${LIST}`)],
  ['UTF-32BE', utf32(`\ufeff${LIST}`).swap32()],
  ['UTF-32BE with no mark', utf32(LIST).swap32()],
  ['an end-of-file mark', `${A}\r\n${B}\x1a`],
  ['CR', `${A}\r${B}\r`],
  ['plain', `${A}\n${B}`],
  ['a mark and CRLF', `\ufeff${A}\r\n${B}\r\n`],
  ['UTF-16', Buffer.from(`\ufeff${A}\r\n${B}\r\n`, 'utf16le')],
  ['upper case, spaces and empty lines', `\n  ${A.toUpperCase()}\t\n\n\u00a0${B} \n`],
  ['comments', `# ${C}\n${A} # reported\n${B}#too\n`],
  ['sha256sum output', `${A}  my file.bin\n${B} *${B}\n`],
  ['BSD and OpenSSL output', `SHA256 (a b) = ${A}\nSHA2-256(b)= ${B}\n`],
  ['.hsb', `${A}:68:Some.Name\n${B}:*:Other.Name:73\n`],
  ['a spreadsheet', `"${A}",note\n,\n${B};note\n`],
  ['a prefix', `sha256:${A}\nSHA-256: ${B}\n`],
])('reads %s', async (_, content) => {
  const blocklist = await readBlocklist(save(content));
  expect([A, B, C].map((digest) => blocklist.has(Buffer.from(digest, 'hex')))).toEqual([true, true, false]);
});

it.each([
  [A.slice(1), 'is not a SHA-256 digest'],
  [`${A}0`, 'is not a SHA-256 digest'],
  ['hello', 'is not a SHA-256 digest'],
  [`${A.slice(0, 32)}:68:Name`, 'looks like MD5'],
  [A.slice(0, 40), 'looks like SHA-1'],
  [`${B}, ${C}`, 'has several digests'],
])('refuses the line %s', async (line, cause) => {
  await expect(readBlocklist(save(`${A}\r\n\r\n${line}\r\n`))).rejects.toMatchObject({
    name: 'OperatorError',
    message: expect.stringMatching(new RegExp(`^STOWAGE_BLOCKLIST .*line 3: .*${cause}`)),
  });
});

it('refuses a missing file', async () => {
  await expect(readBlocklist('/nonexistent/list')).rejects.toThrow(/^STOWAGE_BLOCKLIST .*no such file/);
});

it('holds exactly the digests that it was given', () => {
  const property = fc.property(fc.array(fc.nat(40)), fc.nat(40), (listed, asked) => {
    const blocklist = Blocklist.of(listed.map((number) => sha256(`${number}`)));
    expect(blocklist.has(Buffer.from(sha256(`${asked}`), 'hex'))).toBe(listed.includes(asked));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
