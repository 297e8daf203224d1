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

function folderForRun(parent: string) {
  const folder = mkdtempSync(join(parent, 'stowage-'));
  // Some programs run as another user.
  chmodSync(folder, 0o1777);
  // After the shared services have stopped.
  process.on('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** Gives the run temporary folders of its own. TMPDIR is in memory if that fits, unless it was set. */
export default function useTemporaryFolders() {
  const { TMPDIR, npm_lifecycle_event: script } = process.env;
  const inMemory = !TMPDIR && script !== 'soak' && isMemoryUsable();
  process.env.TEST_DISK_FOLDER = folderForRun(tmpdir());
  process.env.TMPDIR = inMemory ? folderForRun(MEMORY) : process.env.TEST_DISK_FOLDER;
}
