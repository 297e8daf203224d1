// None of these is a URL, so a server that takes one for a webhook's address has nothing to dial.

const TEXTS = [
  ...['', ' ', '\0', 'a\0b', '\r\nX-Injected: 1', '\u202e\ufeff\uffff', 'İß😀'.repeat(60), 'a'.repeat(5000)],
  ...['__proto__', 'constructor', 'toString', 'null', 'true', 'root', `'"; --`, '%_\\', '<b>{{0}}'],
  ...['.', '../../a.txt', '/', 'a/'.repeat(300), 'a.constructor', 'a@example.com,b@example.com'],
  ...['0', '-1', '1.5', '1e400', 'NaN', '2147483648', '9007199254740991', '9223372036854775808'],
  ...[
    '0000-01-01',
    '9999-12',
    '9999-12-31T23:59:59-23:59',
    '0000-01-01T00:00:00+23:59',
    '2030-02-31T00:00:00Z',
  ],
  ...['00000000-0000-4000-8000-000000000000', 'data:image/png;base64,AAAA'],
];

const nested = (open: string, close: string, depth: number) => `${open.repeat(depth)}0${close.repeat(depth)}`;

/** As JSON text, since much of it is beyond `JSON.stringify`. */
export const JSON_VALUES = [
  ...[...TEXTS, '\ud800', 'a\udfffb', 'a'.repeat(200_000)].map((text) => JSON.stringify(text)),
  ...['null', 'true', '[]', '{}', '[null]', '[[]]', '["a","a"]', `[${Array(20_000).fill('"a"')}]`],
  ...['0', '-0', '-1', '0.5', '2147483648', '9007199254740991', '9223372036854775808', '1e308', '1e400'],
  ...['{"__proto__":{"a":1}}', '{"constructor":{"prototype":{"a":1}}}', '{"toString":1,"length":1e9}'],
  ...['{"\\u0000":"a"}', '{"\\ud800":"a"}', nested('[', ']', 50_000), nested('{"a":', '}', 20_000)],
];

/** As they stand in a URL. */
export const URL_VALUES = [
  ...TEXTS.map(encodeURIComponent),
  ...['%', '%zz', '%ff', '%c0%80', '%ed%a0%80', '%2500', 'a'.repeat(20_000)],
];

const CURSOR_PARTS = ['"a"', '""', '"\\u0000"', '"\\ud800"', '1', '-1', '0.5', '1e19', '1e400', 'null', '{}'];
export const CURSORS = [
  ...CURSOR_PARTS.flatMap((part) => [`[${part}]`, `[${part},"a"]`, `[1,${part}]`, `[${part},"a","a"]`]),
  ...['[]', '{}', 'null', '[', '\0', nested('[', ']', 300)],
].map((text) => Buffer.from(text).toString('base64url'));

export const HEADER_NAMES = [
  ...[
    'authorization',
    'cookie',
    'content-type',
    'content-encoding',
    'origin',
    'referer',
    'host',
    'user-agent',
  ],
  ...['range', 'if-range', 'if-none-match', 'if-modified-since', 'accept-encoding', 'idempotency-key'],
  ...['x-forwarded-for', 'x-request-id', 'x-http-method-override', 'upload-offset', 'upload-length'],
  ...['tus-resumable', 'access-control-request-method', 'access-control-request-headers'],
];

export const HEADER_VALUES = [
  ...[
    '',
    ',',
    ';=;',
    '"',
    '%',
    '%00',
    '\xff\xfe',
    '__proto__',
    'constructor',
    'null',
    '-1',
    '1e400',
    '9'.repeat(30),
  ],
  ...['a'.repeat(5000), 'a'.repeat(20_000), 'Bearer', 'Bearer \xe9', 'Basic Og==', 'stowage.browser=a.b'],
  ...['bytes=-0', 'bytes=5-1', `bytes=0-${'9'.repeat(30)}`, `bytes=${'0-0,'.repeat(500)}`],
  ...[
    'text/plain',
    'application/json; charset=utf-16',
    'multipart/form-data',
    'multipart/form-data; boundary=',
  ],
];

export const WHOLE_BODIES = [
  ...['', '{', '{"a":1,}', '\ufeff{}', '\0', `"${'a'.repeat(1_100_000)}"`].map((text) => Buffer.from(text)),
  Buffer.from('{"name":"\xff\xed\xa0\x80"}', 'latin1'),
  Buffer.from('{}', 'utf16le'),
];

/** Near misses of a valid token or id. A URL only gets a longer path, so that it stays our own receiver's. */
export function mangled(valid: string) {
  const longer = [`${valid}A`, `${valid}.`, `${valid}%00`, valid.repeat(2)];
  if (valid.startsWith('http')) return longer;
  const flipped = (at: number) => `${valid.slice(0, at)}${valid[at] === '1' ? 2 : 1}${valid.slice(at + 1)}`;
  const middle = valid.length >> 1;
  return [
    ...longer,
    valid.slice(0, -1),
    valid.slice(middle),
    valid.toUpperCase(),
    flipped(0),
    flipped(middle),
  ];
}
