import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { onTestFinished } from 'vitest';
import { scratchDirectory } from '../support/stack.ts';
import { MIB } from '../support/values.ts';

function mounting(directory: string, then: string) {
  return [
    '--map-root-user',
    '--mount',
    'sh',
    '-c',
    `mount -t tmpfs -o size=64m tmpfs "$0" && ${then}`,
    directory,
  ];
}

export const canMountDisks = spawnSync('unshare', mounting(tmpdir(), 'nsenter --version')).status === 0;

/** A 64 MiB file system in a mount namespace of its own, which a waiting shell keeps alive between servers. */
export async function mountSmallDisk() {
  const directory = scratchDirectory();
  const holder = spawn('unshare', mounting(directory, 'echo mounted && read end'));
  onTestFinished(async () => {
    holder.stdin.end();
    await once(holder, 'close');
    rmSync(directory, { recursive: true });
  });
  await once(holder.stdout, 'data');

  const root = `/proc/${holder.pid}/root${directory}`;
  return {
    /** The mount point, for a program that runs under `wrapper`. */
    directory,
    wrapper: ['nsenter', `--target=${holder.pid}`, '--user', '--mount', '--preserve-credentials'],
    /** The same place, for the test. */
    root,
    /** Takes every free byte but `spareBytes`, as another program might. */
    fill(spareBytes = 0) {
      appendFileSync(`${root}/spare`, Buffer.alloc(spareBytes));
      try {
        for (const block = Buffer.alloc(MIB); ; ) appendFileSync(`${root}/ballast`, block);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
      }
      rmSync(`${root}/spare`);
    },
    free: () => rmSync(`${root}/ballast`),
  };
}
