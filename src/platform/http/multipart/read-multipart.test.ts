import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ApiError } from '../../../contract/errors.ts';
import { readMultipart } from './read-multipart.ts';

const RUN = { seed: 7578, numRuns: 1500 };
const piece = fc.constantFrom(
  '\r',
  '\n',
  '\r\n',
  '-',
  '--',
  '\r\n--',
  '\r\n--boundar',
  'boundary',
  'x',
  '\r\n\r\n',
  '\xff',
);
const content = fc
  .array(piece, { maxLength: 12 })
  .map((pieces) => pieces.join(''))
  .filter((text) => !`\r\n${text}`.includes('\r\n--boundary'));
const chunkSizes = fc.array(fc.integer({ min: 1, max: 90 }), { minLength: 1, maxLength: 8 });

function formOf(contents: string[]) {
  const parts = contents.map(
    (text, n) => `--boundary\r\nContent-Disposition: form-data; name="p${n}"\r\n\r\n${text}\r\n`,
  );
  return `${parts.join('')}--boundary--\r\n`;
}

async function read(form: string, sizes: number[]) {
  async function* chunks() {
    for (let at = 0, n = 0; at < form.length; at += sizes[n++ % sizes.length]) {
      yield Buffer.from(form.slice(at, at + sizes[n % sizes.length]), 'latin1');
    }
  }
  const parts: [string | undefined, string][] = [];
  for await (const { name, body } of readMultipart(chunks(), 'boundary')) {
    // Kept until the part ends, as the spool keeps them: a parser that reused a buffer would show here.
    const kept: Buffer[] = [];
    for await (const bytes of body) kept.push(bytes);
    parts.push([name, Buffer.concat(kept).toString('latin1')]);
  }
  return parts;
}

test('parts come out whole however the body is cut into chunks', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(content, { minLength: 1, maxLength: 4 }),
      chunkSizes,
      async (contents, sizes) => {
        expect(await read(formOf(contents), sizes)).toEqual(contents.map((text, n) => [`p${n}`, text]));
      },
    ),
    RUN,
  );
});

test('a body that ends early is always refused', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(content, { minLength: 1, maxLength: 3 }),
      fc.nat(),
      chunkSizes,
      async (contents, cut, sizes) => {
        const form = formOf(contents);
        await expect(read(form.slice(0, cut % (form.length - 2)), sizes)).rejects.toBeInstanceOf(ApiError);
      },
    ),
    RUN,
  );
});

test('nonsense gives parts or a validation error, and never hangs', async () => {
  const nonsense = fc.array(
    fc.oneof(piece, fc.constantFrom('\r\n--boundary', '\r\n--boundary--', 'A: b\r\n')),
    { maxLength: 14 },
  );
  await fc.assert(
    fc.asyncProperty(nonsense, chunkSizes, async (pieces, sizes) => {
      const result = await read(pieces.join(''), sizes).catch((error) => error);
      expect(Array.isArray(result) || result instanceof ApiError).toBe(true);
    }),
    RUN,
  );
});

test('white space may follow any boundary, and text may come before the first and after the last', async () => {
  const padded = `hello\r\n${formOf(['a', '', 'c']).replace(/^--boundary(--)?/gm, '$& \t')}goodbye`;
  await fc.assert(
    fc.asyncProperty(chunkSizes, async (sizes) => {
      expect(await read(padded, sizes)).toEqual([
        ['p0', 'a'],
        ['p1', ''],
        ['p2', 'c'],
      ]);
    }),
    { ...RUN, numRuns: 200 },
  );
});

test.each([
  ['a line that only starts like the boundary', formOf(['a\r\n--boundaryX\r\n\r\nb'])],
  ['headers without an end', formOf(['a']).replace('form-data', 'x'.repeat(40_000))],
])('%s is refused', async (_, form) => {
  await expect(read(form, [9000])).rejects.toBeInstanceOf(ApiError);
});

test('a header of many quotes and escapes is read to its end', async () => {
  const form = formOf(['a']).replace('name=', `a="${'\\";b=\\"'.repeat(2000)}x"; name=`);
  expect(await read(form, [9000])).toEqual([['p0', 'a']]);
});

test('the source is read no further than the reader has come', async () => {
  let sent = 0;
  async function* endless() {
    yield Buffer.from(formOf(['a']).split('\r\n--boundary--')[0]);
    for (; ; sent++) yield Buffer.alloc(1000);
  }
  for await (const { body } of readMultipart(endless(), 'boundary')) {
    for await (const _ of body) if (sent === 3) break;
    await new Promise(setImmediate);
    break;
  }
  expect(sent).toBe(3);
});
