import fc from 'fast-check';
import { expect, it } from 'vitest';
import { refusedKind } from './address-rules.ts';

const strict = { localMode: false, allowedRanges: [] };

it.each(
  Object.entries({
    loopback: ['127.0.0.1', '127.255.0.9', '::1', '::ffff:7f00:1', '64:ff9b::7f00:1'],
    private: ['10.0.0.1', '172.16.0.1', '172.31.255.255', '192.168.1.1', '100.64.0.1', 'fd00::1', 'fc00::1'],
    'link-local': ['169.254.1.1', 'fe80::1', 'fe80::1%eth0', '::ffff:169.254.1.1', '64:ff9b::a9fe:101'],
    reserved: [
      '0.0.0.0',
      '0.1.2.3',
      '::',
      '224.0.0.1',
      '255.255.255.255',
      '240.0.0.1',
      '198.18.0.1',
      '192.0.0.8',
      'ff02::1',
      'fec0::1',
      '::a00:1',
      '::ffff:0:a00:1',
      '2002:a00:1::1',
      '2001:0:a00:1::1',
      '64:ff9b:1::a00:1',
      '2001:db8::1',
    ],
  }),
)('refuses %s addresses', (kind, addresses) => {
  for (const address of addresses) expect(refusedKind(address, strict), address).toBe(kind);
});

it('allows public addresses, those next to a private range included', () => {
  for (const address of [
    '9.255.255.255',
    '11.0.0.0',
    '172.15.255.255',
    '172.32.0.0',
    '100.128.0.0',
    '2a00::1',
    '64:ff9b::b00:1',
  ])
    expect(refusedKind(address, strict), address).toBeUndefined();
});

it('judges a mapped or NAT64 address as the IPv4 address inside it', () => {
  const property = fc.property(fc.ipV4(), fc.constantFrom('::ffff:', '64:ff9b::'), (address, prefix) => {
    expect(refusedKind(prefix + address, strict)).toBe(refusedKind(address, strict));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

it('adds only loopback in local mode', () => {
  const addresses = ['127.0.0.1', '::1', '10.0.0.1', '169.254.1.1', '64:ff9b::7f00:1'];
  expect(addresses.filter((address) => !refusedKind(address, { ...strict, localMode: true }))).toEqual([
    '127.0.0.1',
    '::1',
  ]);
});

it('adds only the ranges that are allowed', () => {
  const policy = { ...strict, allowedRanges: ['10.1.0.0/16', 'fd00::/8', '192.168.1.5'] };
  for (const address of ['10.1.2.3', '::ffff:10.1.2.3', 'fd12::1', '192.168.1.5'])
    expect(refusedKind(address, policy), address).toBeUndefined();
  for (const address of ['10.2.0.1', 'fc00::1', '192.168.1.6'])
    expect(refusedKind(address, policy), address).toBe('private');
});
