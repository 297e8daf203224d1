import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';

// Below the ports that kernels give to outgoing connections, so none takes it while its server restarts.
const FIRST = 20_000;
const LAST = 32_000;

/** A loopback port that no other test process will be given while this one lives. */
export async function freePort() {
  for (let attempt = 0; attempt < 200; attempt++) {
    const port = randomInt(FIRST, LAST);
    if ((await claim(port)) && (await canListen(port))) return port;
  }
  throw new Error(`No loopback port is free between ${FIRST} and ${LAST}.`);
}

/** Holding the UDP port of the same number is a lock that ends with this process. */
async function claim(port: number) {
  const socket = createSocket('udp4').unref();
  try {
    await once(socket.bind({ port, address: '127.0.0.1', exclusive: true }), 'listening');
    return true;
  } catch {
    socket.close();
    return false;
  }
}

async function canListen(port: number) {
  const server = createServer();
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch {
    return false;
  }
  await once(server.close(), 'close');
  return true;
}
