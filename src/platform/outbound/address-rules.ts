import ipaddr from 'ipaddr.js';
import type { Settings } from '../../config/settings.ts';
import { isInRanges } from '../address-ranges.ts';

export interface AddressPolicy {
  /** It allows loopback. */
  localMode: boolean;
  allowedRanges: string[];
  /** For a refusal: who is calling, and the setting that holds the ranges. */
  caller: string;
  setting: string;
}

export function webhookPolicy({
  localMode,
  webhookAllowedRanges: allowedRanges,
}: Pick<Settings, 'localMode' | 'webhookAllowedRanges'>): AddressPolicy {
  return { localMode, allowedRanges, caller: 'webhooks', setting: 'STOWAGE_WEBHOOK_ALLOW_CIDRS' };
}

export function fetchPolicy({ localMode, fetchAllowedRanges: allowedRanges }: Settings): AddressPolicy {
  return { localMode, allowedRanges, caller: 'uploads from a URL', setting: 'STOWAGE_FETCH_ALLOW_CIDRS' };
}

type Address = ipaddr.IPv4 | ipaddr.IPv6;

const NAT64 = '64:ff9b::/96';
const GLOBAL_IPV6 = '2000::/3';

const KINDS: Record<string, string> = {
  loopback: 'loopback',
  private: 'private',
  uniqueLocal: 'private',
  carrierGradeNat: 'private',
  linkLocal: 'link-local',
};

/**
 * On an IPv6-only network every IPv4 site has a NAT64 address, so that is judged by where it leads. The other
 * ways to wrap an IPv4 address (6to4, Teredo, `::a.b.c.d`) serve no ordinary site, and count as reserved.
 */
function destinationOf(address: Address): Address {
  return isInRanges(address.toString(), [NAT64])
    ? ipaddr.fromByteArray(address.toByteArray().slice(12))
    : address;
}

function isPublic(address: Address): boolean {
  return (
    address.range() === 'unicast' &&
    (address.kind() === 'ipv4' || isInRanges(address.toString(), [GLOBAL_IPV6]))
  );
}

/** The kind of address that it is, such as `private`, if the policy refuses it. */
export function refusedKind(text: string, { localMode, allowedRanges }: AddressPolicy): string | undefined {
  // `process` unwraps an IPv4-mapped address. A zone says only which interface to leave by.
  const dialled = ipaddr.process(text.replace(/%.*/, ''));
  const destination = destinationOf(dialled);
  if (isPublic(destination) || (localMode && dialled.range() === 'loopback')) return undefined;
  if ([dialled, destination].some((address) => isInRanges(address.toString(), allowedRanges)))
    return undefined;
  return KINDS[destination.range()] ?? 'reserved';
}
