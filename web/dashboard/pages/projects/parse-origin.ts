import { normalizeOrigin } from '../../../../src/contract/origins.ts';

const LOCAL_HOST = /^((.+\.)?localhost|\d+(\.\d+){3}|\[.+\])(:|\/|$)/i;
const BARE_HOST = /^(localhost|[^/:]+\.[^/:]+|\[.+\]|[^/:]+(?=:\d))(:\d+)?(\/|$)/i;

/** Takes a page's whole address or a bare host. A local host gets `http`, as development servers use. */
export function parseOrigin(typed: string): { value: string } | { problem: string } {
  if (/^([a-z]+:\/\/)?[^/]*\*/i.test(typed)) {
    return { problem: 'Wildcards are not supported. List each origin, such as https://app.example.com.' };
  }
  const scheme = LOCAL_HOST.test(typed) ? 'http' : 'https';
  const value = normalizeOrigin(BARE_HOST.test(typed) ? `${scheme}://${typed}` : typed);
  return value
    ? { value }
    : { problem: `“${typed}” is not an origin. One looks like https://app.example.com.` };
}
