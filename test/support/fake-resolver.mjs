// Preloaded into a server, it takes the place of both of Node's look-ups. It asks no name server and gives only
// loopback addresses, so even a server whose guard is broken reaches nothing but the test's own sites.
import dns from 'node:dns';
import { syncBuiltinESMExports } from 'node:module';
import { isIP } from 'node:net';

const [OUTER, INNER] = ['127.0.0.1', '127.0.0.2'];
let rebindings = 0;

const NAMES = new Map([
  ['localhost', () => [OUTER]],
  ['outer.test', () => [OUTER]],
  ['inner.test', () => [INNER]],
  ['both.test', () => [INNER, OUTER]],
  ['rebinding.test', () => [rebindings++ === 0 ? OUTER : INNER]],
]);

dns.promises.lookup = async (name, options) => {
  const addresses = isIP(name) ? [name] : NAMES.get(name)?.();
  if (!addresses) throw Object.assign(new Error(`getaddrinfo ENOTFOUND ${name}`), { code: 'ENOTFOUND' });
  const found = addresses.map((address) => ({ address, family: isIP(address) }));
  return options?.all ? found : found[0];
};
dns.lookup = (name, options, answer = options) =>
  dns.promises
    .lookup(name, options)
    .then((found) => (options.all ? answer(null, found) : answer(null, found.address, found.family)), answer);
syncBuiltinESMExports();
