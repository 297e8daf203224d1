import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ApiError } from './errors.ts';
import { correctedName, parseFileName } from './file-names.ts';
import { FILE_TYPES } from './file-types.ts';

const RUN = { seed: 20_261_225, numRuns: 2000 };
const piece = fc.oneof(
  fc.constantFrom('/', '\\', '.', '..', 'C:', '.txt', '.PNG', ' ', '\0', '\ud800', '\u202e', 'x'.repeat(250)),
  fc.string({ unit: 'binary', maxLength: 4 }),
);

test('there are 84 extensions', () => {
  expect(Object.keys(FILE_TYPES)).toHaveLength(84);
});

test('any text gives a validation error, or a safe path that parses to itself', () => {
  let accepted = 0;
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 12 }), fc.constantFrom('', '.txt'), (pieces, ending) => {
      let path: string;
      try {
        ({ path } = parseFileName(pieces.join('') + ending));
      } catch (error) {
        expect(error).toBeInstanceOf(ApiError);
        return;
      }
      accepted++;
      expect(path).not.toMatch(/^\/|\/\/|\\|(^|\/)\.\.?(\/|$)|\p{Cc}|\p{Cs}|\u202e/u);
      expect(path.split('/').every((segment) => [...segment].length <= 255)).toBe(true);
      if (!/^[a-z]:\//i.test(path)) expect(parseFileName(path).path).toBe(path);
    }),
    RUN,
  );
  expect(accepted).toBeGreaterThan(100);
});

test('ordinary segments are kept exactly, whatever separates them', () => {
  const segment = fc
    .string({ unit: 'grapheme', minLength: 1, maxLength: 8 })
    .filter((text) => !/[/\\:]|^\.\.?$/.test(text));
  fc.assert(
    fc.property(
      fc.array(segment, { minLength: 1, maxLength: 6 }),
      fc.constantFrom('/', '\\', '//'),
      (segments, separator) => {
        expect(parseFileName(`${segments.join(separator)}.txt`).path).toBe(`${segments.join('/')}.txt`);
      },
    ),
    RUN,
  );
});

test('a corrected name passes without correction, and is one that a refusal suggests', () => {
  const ending = fc.constantFrom('', ' ', '.', '. ', '.jfif', '.JPE ', '.pdf', '.tif', '.xyz');
  const contentType = fc.constantFrom(
    '',
    'image/jpeg',
    'audio/x-m4a',
    'image/tiff',
    'application/force-download',
  );
  const extraExtensions = fc.constantFrom([], ['tif'], ['*']);
  let corrected = 0;
  fc.assert(
    fc.property(
      fc.constantFrom('a', 'a.b', '🙂'.repeat(249)),
      ending,
      ending,
      contentType,
      extraExtensions,
      (stem, one, two, contentType, extraExtensions) => {
        const [sent, rules] = [stem + one + two, { contentType, extraExtensions }];
        const attempt = (name: string, correctType = false) => {
          try {
            return parseFileName(name, { ...rules, correctType });
          } catch (error) {
            expect(error).toBeInstanceOf(ApiError);
            return error.message;
          }
        };
        const { extension } = attempt(sent, true);
        const suggested = /Name it "(.*?)"/.exec(attempt(sent))?.[1];
        if (extension === undefined) return void expect(suggested).toBeUndefined();
        corrected++;
        const name = correctedName(sent, extension);
        expect(attempt(name)).toMatchObject({ name, extension });
        expect(suggested ?? name).toBe(name);
      },
    ),
    RUN,
  );
  expect(corrected).toBeGreaterThan(500);
});
