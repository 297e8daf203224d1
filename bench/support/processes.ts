/** What Linux says of a process and its children. */
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const TICKS_A_SECOND = 100;

function childrenOf(pid: number): number[] {
  const lists = readdirSync(`/proc/${pid}/task`).map((task) => {
    try {
      return readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8');
    } catch {
      return '';
    }
  });
  return lists.join(' ').split(' ').filter(Boolean).map(Number);
}

/** The id of the child of ours whose command line holds `text`. */
export function childPid(text: string): number {
  const pid = childrenOf(process.pid).find((child) =>
    readFileSync(`/proc/${child}/cmdline`, 'utf8').includes(text),
  );
  if (pid === undefined) throw new Error(`No child process runs ${text}.`);
  return pid;
}

export function cpuSeconds(pid: number): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13);
  const own = (Number(user) + Number(system)) / TICKS_A_SECOND;
  return childrenOf(pid).reduce((sum, child) => sum + cpuSeconds(child), own);
}

/** `VmHWM` is the peak, and `VmRSS` the present. */
export function residentMiB(pid: number, field: 'VmHWM' | 'VmRSS' = 'VmHWM'): number {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  return Math.round(Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1]) / 1024);
}

/** What its children hold together now. One may end while this looks. */
export function childrenMiB(pid: number): number {
  return childrenOf(pid).reduce((sum, child) => {
    try {
      return sum + (residentMiB(child, 'VmRSS') || 0);
    } catch {
      return sum;
    }
  }, 0);
}

export function openFiles(pid: number): number {
  return readdirSync(`/proc/${pid}/fd`).length;
}

/** Lets the disk finish the last contender's writes, so that the next one does not pay for them. */
export async function settle(): Promise<void> {
  execFileSync('sync');
  await sleep(300);
}
