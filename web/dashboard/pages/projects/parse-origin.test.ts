import { expect, test } from 'vitest';
import { parseOrigin } from './parse-origin.ts';

test.each([
  ['https://App.Example.com:443/upload?step=2#top', 'https://app.example.com'],
  ['app.example.com', 'https://app.example.com'],
  ['app.example.com:8443/', 'https://app.example.com:8443'],
  ['localhost:3000', 'http://localhost:3000'],
  ['localhost.example.com', 'https://localhost.example.com'],
  ['192.0.2.7:5173', 'http://192.0.2.7:5173'],
  ['[::1]:3000', 'http://[::1]:3000'],
  ['bücher.example', 'https://xn--bcher-kva.example'],
  ['capacitor://localhost', 'capacitor://localhost'],
])('%s is %s', (typed, value) => {
  expect(parseOrigin(typed)).toEqual({ value });
});

test.each(['*', 'https://*.example.com', 'example', 'https://', 'user@example.com', 'null'])(
  '%s is refused',
  (typed) => {
    expect(parseOrigin(typed)).toHaveProperty('problem');
  },
);
