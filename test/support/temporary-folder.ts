import { chmodSync, existsSync, mkdtempSync, readFileSync, rmSync, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const MEMORY = '/dev/shm';
const ROOM_NEEDED = 8 * 1024 ** 3;

/** The install tests run programs from it, and containers often give it little room. */
function isMemoryUsable() {
  if (process.platform !== 'linux' || !existsSync(MEMORY)) return false;
  const { bavail, bsize } = statfsSync(MEMORY);
  const mounts = readFileSync('/proc/mounts', 'utf8');
  return bavail * bsize >= ROOM_NEEDED && !new RegExp(` ${MEMORY} .*noexec`).test(mounts);
}

/** Gives the run one temporary folder, removed at its end. It is in memory if that fits, unless TMPDIR is set. */
export default function useTemporaryFolder() {
  const { TMPDIR, npm_lifecycle_event: script } = process.env;
  const inMemory = !TMPDIR && script !== 'soak' && isMemoryUsable();
  const folder = mkdtempSync(join(inMemory ? MEMORY : tmpdir(), 'stowage-'));
  // Some programs run as another user.
  chmodSync(folder, 0o1777);
  process.env.TMPDIR = folder;
  // After the shared services have stopped.
  process.on('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
}
