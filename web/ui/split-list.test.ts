import { expect, test } from 'vitest';
import { splitList } from './split-list.ts';

test.each([
  ['a, b;c\r\nd\te', ['a', 'b', 'c', 'd', 'e']],
  [`["http://a.test", 'http://b.test']`, ['http://a.test', 'http://b.test']],
  ['[\n  "http://a.test",\n]', ['http://a.test']],
  ['http://[::1]', ['http://[::1]']],
  [' ,\n', []],
])('splitList(%j)', (text, items) => {
  expect(splitList(text)).toEqual(items);
});
