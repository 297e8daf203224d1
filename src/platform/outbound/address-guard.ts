import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { isIP } from 'node:net';
import { type AddressPolicy, refusedKind } from './address-rules.ts';
import { fairResolver, type Resolver } from './fair-resolver.ts';

export class RefusedAddressError extends Error {
  override name = 'RefusedAddressError';
}

const resolveBySystem = fairResolver((hostname) => lookup(hostname, { all: true }));

/** The addresses of a host that the policy allows. Whoever dials must use these, and not resolve it again. */
export async function allowedAddresses(
  hostname: string,
  policy: AddressPolicy,
  resolve: Resolver = resolveBySystem,
): Promise<[LookupAddress, ...LookupAddress[]]> {
  const host = hostname.replace(/^\[(.*)\]$/, '$1');
  const family = isIP(host);
  const found = family === 0 ? await resolve(host) : [{ address: host, family }];
  const [first, ...others] = found.filter(({ address }) => refusedKind(address, policy) === undefined);
  if (first !== undefined) return [first, ...others];
  if (found[0] === undefined) throw new Error(`${host} has no address.`);
  // The address behind a name is left out: it would map the private network for anyone who can give a URL.
  const subject = `${host} ${family === 0 ? 'resolves to' : 'is'} a ${refusedKind(found[0].address, policy)} address`;
  throw new RefusedAddressError(
    `${subject}, which ${policy.caller} may not reach. To allow it, add its range to ${policy.setting} on the server.`,
  );
}
