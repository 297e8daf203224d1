import { expect, test } from 'vitest';
import { PUBLIC_WIDTHS as SERVED_WIDTHS } from '../../src/contract/images.ts';
import { imageLoader, imageUrl, PUBLIC_WIDTHS, srcSet } from './images.ts';

const url = 'https://files.example.com/cdn/v1/public/0b9c-41_d';
const FIXED = [
  'https://files.example.com/v1/files/0b9c?expires=1&signature=abc',
  `${url}?width=300&height=200&signature=abc`,
  `${url}?preset=card`,
  `${url}?variant=thumb_64`,
  '/logo.png',
];

const lastOf = (set: string | undefined) => set?.split(', ').at(-1);

test('the widths are those that the server serves', () => {
  expect(PUBLIC_WIDTHS).toEqual(SERVED_WIDTHS);
});

test('a URL names a served width or a preset', () => {
  expect(imageUrl(url, { width: 640 })).toBe(`${url}?width=640`);
  expect(imageUrl({ url }, { width: 640.5 })).toBe(`${url}?width=750`);
  expect(imageUrl(`${url}?width=64`, { width: 9000 })).toBe(`${url}?width=3840`);
  expect(imageUrl(url, { preset: 'a&b' })).toBe(`${url}?preset=a%26b`);
  for (const width of [0, -1, Number.NaN]) expect(() => imageUrl(url, { width })).toThrow('above 0');
});

test('a srcset ends at the true width of any image', () => {
  for (let width = 1; width < 4200; width += 7) {
    const entries = srcSet({ url, info: { width } })?.split(', ') ?? [];
    const asked = entries.map((entry) => Number(/width=(\d+) /.exec(entry)?.[1]));
    const told = entries.map((entry) => Number(/ (\d+)w$/.exec(entry)?.[1]));
    expect(asked).toEqual(SERVED_WIDTHS.slice(0, asked.length));
    expect(told).toEqual([...new Set(asked.map((each) => Math.min(each, width)))]);
    expect(told.at(-1)).toBe(Math.min(width, 3840));
  }
});

test('a srcset ends at maxWidth, and has every width when the image is not measured', () => {
  expect(lastOf(srcSet({ url, info: { width: 4000 } }, { maxWidth: 800 }))).toBe(`${url}?width=828 828w`);
  expect(lastOf(srcSet({ url, info: null }))).toBe(`${url}?width=3840 3840w`);
  expect(srcSet({ url, mimeType: 'application/pdf', info: { width: 595 } })).toBe(srcSet(url));
  expect(srcSet({ url, mimeType: 'image/svg+xml' })).toBeUndefined();
});

test.each(FIXED)('%s is left as it is', (src) => {
  expect(srcSet(src)).toBeUndefined();
  expect(imageUrl(src, { preset: 'card' })).toBe(src);
  expect(imageLoader({ src, width: 640 })).toBe(src);
});

test('the loader sends a width and no quality', () => {
  expect(imageLoader({ src: url, width: 1080, quality: 75 })).toBe(`${url}?width=1080`);
});
