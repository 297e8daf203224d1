import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { parseByteSize } from '../contract/byte-sizes.ts';
import { splitList } from '../contract/origins.ts';

/** Turns a setting's text into its value, or into undefined when it is not what `expected` describes. */
export interface Reader<Value> {
  expected: string;
  read(text: string): Value | undefined;
  /** The text may hold a password, so a message never repeats it. */
  secret?: boolean;
}

export type ClamdAddress = { path: string } | { host: string; port: number };

export const anyText: Reader<string> = { expected: 'text', read: (text) => text };

export function wholeNumber(min: number, max: number): Reader<number> {
  return {
    expected: `a whole number from ${min} to ${max}`,
    read: (text) =>
      /^\d+$/.test(text) && Number(text) >= min && Number(text) <= max ? Number(text) : undefined,
  };
}

export function oneOf<Choice extends string>(choices: readonly Choice[]): Reader<Choice> {
  return {
    expected: `one of ${choices.join(', ')}`,
    read: (text) => choices.find((choice) => choice === text.toLowerCase()),
  };
}

export function longSecret(length: number): Reader<string> {
  return {
    expected: `${length} characters or more (try: openssl rand -hex 32)`,
    read: (text) => (text.length >= length ? text : undefined),
    secret: true,
  };
}

export const byteSize: Reader<number> = {
  expected: 'a size, such as 536870912 or 512MiB',
  read: parseByteSize,
};

export function mebibytesOrMore(least: number): Reader<number> {
  return {
    expected: `a size of at least ${least}MiB, such as 2GiB`,
    read(text) {
      const bytes = parseByteSize(text);
      return bytes !== undefined && bytes >= least * 1024 ** 2 ? bytes : undefined;
    },
  };
}

export const encryptionKey: Reader<Buffer> = {
  expected: '32 bytes in base64 (try: openssl rand -base64 32)',
  secret: true,
  read: (text) => (/^[\w+/-]{43}=?$/.test(text) ? Buffer.from(text, 'base64') : undefined),
};

export const listenHost: Reader<string> = {
  expected: 'an address or host name with no port, such as 127.0.0.1 or 0.0.0.0',
  read(text) {
    const host = withoutBrackets(text.toLowerCase());
    return isIP(host) !== 0 || /^[a-z\d][a-z\d.-]*$/.test(host) ? host : undefined;
  },
};

function urlWith(text: string, protocols: string[]): URL | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return url && protocols.includes(url.protocol) ? url : undefined;
}

export const webOrigin: Reader<string> = {
  expected: 'an http or https URL with no path, such as https://files.example.com',
  read(text) {
    const url = urlWith(text, ['http:', 'https:']);
    return url && url.href.replace(/\/+$/, '') === url.origin ? url.origin : undefined;
  },
};

export function serviceUrl(example: string, ...protocols: string[]): Reader<string> {
  return {
    expected: `a URL such as ${example}, with special characters in a password percent-encoded`,
    read: (text) => urlWith(text, protocols) && text.replace(/^[^:]+/, (scheme) => scheme.toLowerCase()),
    secret: true,
  };
}

export function mayExposeSmtpPassword(url: string): boolean {
  const { password, protocol, searchParams } = new URL(url);
  return password !== '' && protocol === 'smtp:' && searchParams.get('requireTLS') !== 'true';
}

export const addressRanges: Reader<string[]> = {
  expected: 'comma-separated addresses or CIDR ranges, such as 10.0.0.0/8, 192.168.1.5',
  read(text) {
    const ranges = splitList(text);
    const isRange = (range: string): boolean =>
      isIP(range) !== 0 || (isIP(range.split('/', 1)[0] ?? '') !== 0 && ipaddr.isValidCIDR(range));
    return ranges.every(isRange) ? ranges : undefined;
  },
};

export const clamdAddress: Reader<ClamdAddress> = {
  expected: 'unix:/path/to/clamd.sock or tcp://host:port',
  read(text) {
    const path = /^unix:\/*(\/.+)$/i.exec(text)?.[1];
    if (path !== undefined) return { path };
    const url = urlWith(text, ['tcp:']);
    return url?.hostname
      ? { host: withoutBrackets(url.hostname), port: Number(url.port || 3310) }
      : undefined;
  },
};

export const mailbox: Reader<string> = {
  expected: 'a mail address, such as files@example.com or "Stowage <files@example.com>"',
  read: (text) => (/^(?:[^<>\r\n]*<[^\s<>@]+@[^\s<>@]+>|[^\s<>@]+@[^\s<>@]+)$/.test(text) ? text : undefined),
};

function withoutBrackets(host: string): string {
  return host.replace(/^\[(.*)\]$/, '$1');
}

export function isLoopbackHost(host: string): boolean {
  const name = withoutBrackets(host);
  if (isIP(name) !== 0) return ipaddr.process(name).range() === 'loopback';
  return name === 'localhost' || name.endsWith('.localhost');
}
