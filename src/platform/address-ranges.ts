import ipaddr from 'ipaddr.js';

/** Whether an IP address is one of the given addresses or lies in one of the given CIDR ranges. */
export function isInRanges(address: string, ranges: readonly string[]): boolean {
  const parsed = ipaddr.process(address);
  return ranges.some((range) => {
    const [network, bits] = range.includes('/')
      ? ipaddr.parseCIDR(range)
      : [ipaddr.process(range), undefined];
    return (
      network.kind() === parsed.kind() && parsed.match(network, bits ?? network.toByteArray().length * 8)
    );
  });
}
