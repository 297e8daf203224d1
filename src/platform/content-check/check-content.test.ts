import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import * as make from '../../../test/fixtures/index.ts';
import { IMPOSTORS, VARIANTS } from '../../../test/fixtures/variants.ts';
import { type Extension, FILE_TYPES } from '../../contract/file-types.ts';
import { checkContent, SAMPLE_BYTES } from './index.ts';

const EXTENSIONS = Object.keys(FILE_TYPES) as Extension[];

function check(content: Buffer, extension: Extension) {
  const ends = { head: content.subarray(0, SAMPLE_BYTES), tail: content.subarray(-SAMPLE_BYTES) };
  return checkContent({ ...ends, size: content.length }, extension);
}

async function acceptedAs(content: Buffer) {
  const refusals = await Promise.all(EXTENSIONS.map((extension) => check(content, extension)));
  return EXTENSIONS.filter((_, index) => refusals[index] === undefined);
}

describe('what passes', () => {
  it.each(EXTENSIONS)('the fixture for .%s', async (extension) => {
    expect(await check(make.fixtureFor(extension), extension)).toBeUndefined();
  });

  it.each(VARIANTS)('.%s: %s', async (extension, _, content) => {
    expect(await check(content, extension)).toBeUndefined();
  });

  it('any text in any Unicode encoding that has a byte order mark', async () => {
    const words = fc.array(fc.constantFrom('plain ', 'résumé ', '报告', 'данные', '😀', '\r\n', '1,2;'), {
      minLength: 1,
    });
    const property = fc.asyncProperty(words, fc.integer({ min: 1, max: 3000 }), async (parts, times) => {
      const text = `\ufeff${parts.join('').repeat(times)}`;
      for (const content of [
        Buffer.from(text),
        Buffer.from(text, 'utf16le'),
        Buffer.from(text, 'utf16le').swap16(),
      ]) {
        expect(await check(content, 'txt')).toBeUndefined();
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });
});

describe('what fails', () => {
  it.each(IMPOSTORS)('.%s: %s', async (extension, _, content, reason) => {
    expect(await check(content, extension)).toMatch(reason);
  });

  it.each(Object.entries(make.programs))('a %s program, under every extension', async (_, program) => {
    for (const extension of EXTENSIONS) expect(await check(program, extension)).toMatch(/program/);
  });

  it.each([32, 48, 64, 134, 188, 512, 4096, 200_000])(
    '%i random bytes, under every extension',
    async (length) => {
      for (let seed = 0; seed < (length > 512 ? 2 : 10); seed++) {
        expect(await acceptedAs(make.noise(length, seed))).toEqual([]);
      }
    },
  );

  it('nothing but zeros, under every extension', async () => {
    expect(await acceptedAs(make.zeros(100_000))).toEqual([]);
  });

  it.each([
    ['jpg', 'jpg jpeg'],
    ['pdf', 'pdf ai'],
    ['heic', 'avif heic heif'],
    ['mp4', 'mp4 m4v mov 3gp m4a'],
    ['mp3', 'mp3'],
    ['wav', 'wav'],
    ['tar', 'tar'],
    ['tgz', 'gz tgz'],
    ['iso', 'iso'],
    ['doc', 'doc docx xls xlsx ppt pptx'],
    ['zip', 'docx xlsx pptx odt ods odp epub zip zipx sketch fig'],
  ] as const)('a .%s outside its family', async (extension, family) => {
    expect((await acceptedAs(make.fixtureFor(extension))).join(' ')).toBe(family);
  });
});

it('never throws on a damaged file, and any rename that it suggests works', async () => {
  const originals = [...EXTENSIONS.map(make.fixtureFor), ...VARIANTS.map(([, , content]) => content)];
  const property = fc.asyncProperty(
    make.damaged(originals),
    fc.constantFrom(...EXTENSIONS),
    async (content, extension) => {
      const suggested = /Name it \.(\w+)/.exec((await check(content, extension)) ?? '')?.[1];
      if (suggested) expect(await check(content, suggested as Extension)).toBeUndefined();
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 3000 });
});

it('never throws on a file cut at any early byte', async () => {
  for (const extension of EXTENSIONS) {
    const content = make.fixtureFor(extension);
    for (let length = 0; length < Math.min(content.length, 90); length++) {
      expect((await check(content.subarray(0, length), extension)) ?? 'This file is').toMatch(
        /^This file is/,
      );
    }
  }
});
