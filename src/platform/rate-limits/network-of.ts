import ipaddr from 'ipaddr.js';

/** The subject of a per-address limit. One IPv6 subscriber holds a whole /64, so that counts as one address. */
export function networkOf(client: string): string {
  // Some proxies forward the client's port too.
  const address = /^\[(.+)\](?::\d+)?$|^([\d.]+):\d+$/.exec(client)?.slice(1).join('') ?? client;
  if (!ipaddr.isValid(address)) return 'unknown';
  const parsed = ipaddr.process(address);
  return 'parts' in parsed
    ? `${parsed.parts
        .slice(0, 4)
        .map((part) => part.toString(16))
        .join(':')}::/64`
    : parsed.toString();
}
