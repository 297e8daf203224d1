/** What Node does not say outright about the file system that a directory is on. */
import { execFileSync } from 'node:child_process';
import { renameSync, type StatsFs, statfsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode } from '../failures.ts';
import { newId } from '../ids.ts';

const USUAL_BLOCK_BYTES = 4096;
const blockSizes = new Map<string, number>();

/** Asks `stat`, once for each directory. */
function blockSizeOf(directory: string, bsize: number): number {
  if (process.platform !== 'linux' || bsize <= USUAL_BLOCK_BYTES) return bsize;
  let size = blockSizes.get(directory);
  try {
    size ??= Number(execFileSync('stat', ['-f', '-c', '%S', directory], { stdio: 'pipe', timeout: 5000 }));
  } catch {
    // An image with no `stat` is left with the figure that is right on most disks.
  }
  blockSizes.set(directory, size || bsize);
  return size || bsize;
}

/**
 * Blocks are counted in `frsize`, which only recent versions of Node give. `bsize` is the best size for a write,
 * and 256 times as much on Docker Desktop's mounts.
 */
export function freeBytesIn(directory: string): number {
  const { bavail, bsize, frsize }: StatsFs & { frsize?: number } = statfsSync(directory);
  return bavail * (frsize || blockSizeOf(directory, bsize));
}

/** Whether a rename cannot take a file from the one directory to the other. It writes nothing. */
export function areOnDifferentMounts(one: string, other: string): boolean {
  try {
    if (statSync(one).dev !== statSync(other).dev) return true;
    // Two mounts of one disk, such as Docker's volumes, share a device. Linux refuses before it looks for the file.
    renameSync(join(one, newId()), join(other, newId()));
  } catch (error) {
    return errorCode(error) === 'EXDEV';
  }
  return false;
}
