import { expect, test } from 'vitest';
import { splitEmails, splitList } from './split-list.ts';

test.each([
  ['a, b;c\r\nd\te', ['a', 'b', 'c', 'd', 'e']],
  [`["http://a.test", 'http://b.test']`, ['http://a.test', 'http://b.test']],
  ['[\n  "http://a.test",\n]', ['http://a.test']],
  ['http://[::1]', ['http://[::1]']],
  [' ,\n', []],
])('splitList(%j)', (text, items) => {
  expect(splitList(text)).toEqual(items);
});

test.each([
  [
    '"Team, Sales" <Sales@example.com>; Support <help@example.com>',
    ['sales@example.com', 'help@example.com'],
  ],
  ['a@example.com b@example.com\nmailto:c@example.com', ['a@example.com', 'b@example.com', 'c@example.com']],
  ["o'clock@example.com, example.com", ["o'clock@example.com", 'example.com']],
])('splitEmails(%j)', (text, items) => {
  expect(splitEmails(text)).toEqual(items);
});
