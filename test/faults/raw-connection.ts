import { once } from 'node:events';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { connect } from 'node:net';
import type { Stowage } from '../support/stowage.ts';

/** A request as it goes over the wire. */
export function wireForm(
  method: string,
  url: string,
  headers: Record<string, string> = {},
  body = Buffer.alloc(0),
) {
  const { host, pathname, search } = new URL(url);
  const lines = Object.entries({ host, 'content-length': body.length, ...headers }).map((pair) =>
    pair.join(': '),
  );
  return Buffer.concat([
    Buffer.from(`${method} ${pathname}${search} HTTP/1.1\r\n${lines.join('\r\n')}\r\n\r\n`),
    body,
  ]);
}

/** Sends these bytes, and then neither writes nor reads. */
export async function sendAndFallSilent(stowage: Stowage, bytes: Buffer) {
  const socket = connect(stowage.port, '127.0.0.1').on('error', () => {});
  await once(socket, 'connect');
  const [near, far] = [stowage.port, socket.localPort as number].map((port) =>
    port.toString(16).toUpperCase().padStart(4, '0'),
  );
  await new Promise((resolve) => socket.write(bytes, resolve));
  socket.on('readable', () => {});
  /** The server's end, as the kernel lists it. State 01 is established; the inode is 0 without a descriptor. */
  const serverEnd = () =>
    readFileSync('/proc/net/tcp', 'utf8')
      .split('\n')
      .map((line) => line.trim().split(/\s+/))
      .find((row) => row[1]?.endsWith(near) && row[2].endsWith(far)) ?? [];
  return {
    isAccepted: () => Number(serverEnd()[9] ?? 0) !== 0,
    isClosed: () => serverEnd()[3] !== '01' && Number(serverEnd()[9] ?? 0) === 0,
    hasReply: () => socket.readableLength > 0,
    reset: () => void socket.resetAndDestroy(),
  };
}

/** What each descriptor of the server refers to. */
export function descriptors({ pid }: Stowage) {
  return readdirSync(`/proc/${pid}/fd`).map((descriptor) => {
    try {
      return readlinkSync(`/proc/${pid}/fd/${descriptor}`);
    } catch {
      return 'closed meanwhile';
    }
  });
}

/** The blobs and temporary files that the server has open. */
export function openFiles(stowage: Stowage) {
  const folders = [`${stowage.dataDir}/tmp`, `${stowage.dataDir}/blobs`];
  return descriptors(stowage).filter((path) => folders.some((folder) => path.startsWith(folder)));
}
