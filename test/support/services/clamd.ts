import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { startDaemon } from './daemon.ts';
import { freePort } from './free-port.ts';
import { requireProgram } from './programs.ts';

// In pieces, so that no antivirus flags this file.
const EICAR = ['X5O!P%@AP[4\\PZX54(P^)7CC)7}$', 'EICAR-STANDARD-', 'ANTIVIRUS-TEST-FILE!', '$H+H*'].join('');

/** Harmless text that this clamd reports as malware and the built-in scanner passes. */
export const CLAMD_ONLY_MARKER = 'stowage-test-marker-known-only-to-clamd';

const SIGNATURES = { 'Eicar-Test-Signature': EICAR, 'Stowage-Test-Marker': CLAMD_ONLY_MARKER };

function signatureLine(name: string, content: string | Buffer) {
  return `${name}:0:*:${Buffer.from(content).toString('hex')}\n`;
}

/** `overrides` are lines of clamd.conf, such as `{ StreamMaxLength: '25M' }`. */
export async function startClamd(overrides: Record<string, string | number> = {}) {
  const program = requireProgram('clamd');
  const folder = await mkdtemp(join(tmpdir(), 'stowage-clamd-'));
  const port = await freePort();
  const settings = {
    Foreground: 'yes',
    TCPAddr: '127.0.0.1',
    TCPSocket: port,
    DatabaseDirectory: join(folder, 'signatures'),
    TemporaryDirectory: folder,
    StreamMaxLength: '64M',
    MaxFileSize: '500M',
    MaxScanSize: '400M',
    AlertExceedsMax: 'yes',
    ...overrides,
  };
  const signatures = Object.entries(SIGNATURES).map(([name, content]) => signatureLine(name, content));
  await mkdir(join(folder, 'signatures'));
  await writeFile(join(folder, 'signatures', 'test.ndb'), signatures.join(''));
  const config = join(folder, 'clamd.conf');
  const lines = Object.entries(settings).map(([name, value]) => `${name} ${value}\n`);
  await writeFile(config, lines.join(''));

  const daemon = await startDaemon({
    program,
    args: ['--config-file', config],
    folder,
    isReady: async () => {
      const socket = connect(port, '127.0.0.1');
      socket.write('zPING\0');
      return (await text(socket)).startsWith('PONG');
    },
  });

  /** Adds a one-line signature file, as an update would, and starts again with it. */
  async function learn(name: string, content: string | Buffer) {
    await writeFile(join(folder, 'signatures', `${name}.ndb`), signatureLine(name, content));
    await daemon.stop();
    await daemon.start();
  }
  return { ...daemon, learn, address: `tcp://127.0.0.1:${port}` };
}
