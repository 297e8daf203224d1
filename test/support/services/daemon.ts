import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const START_LIMIT_MS = 100_000;

interface DaemonOptions {
  program: string;
  args: string[];
  /** Its temporary folder, removed with it. */
  folder: string;
  options?: SpawnOptions;
  stopSignal?: NodeJS.Signals;
  /** Resolves to true once it serves. A rejection means not yet. */
  isReady(): Promise<boolean>;
}

/** Runs a server that can be stopped and started again on the same port and data. */
export async function startDaemon({ program, args, folder, options, stopSignal, isReady }: DaemonOptions) {
  let running: { child: ChildProcess; ended: Promise<unknown> } | undefined;

  async function start() {
    if (running) return;
    let output = '';
    const keep = (text: unknown) => {
      output = `${output}${text}`.slice(-4000);
    };
    const child = spawn(program, args, { cwd: folder, ...options, stdio: ['ignore', 'pipe', 'pipe'] });
    child.on('error', keep);
    child.stdout?.on('data', keep);
    child.stderr?.on('data', keep);
    const ended = new Promise((resolve) => child.once('close', resolve)).then(() => {
      running = undefined;
    });
    running = { child, ended };

    const deadline = Date.now() + START_LIMIT_MS;
    while (!(await isReady().catch(() => false))) {
      if (!running || Date.now() > deadline) throw new Error(`${program} did not start:\n${output}`);
      await sleep(50);
    }
  }

  async function stop() {
    running?.child.kill(stopSignal ?? 'SIGKILL');
    await running?.ended;
  }

  function discard() {
    process.off('exit', discard);
    running?.child.kill(stopSignal ?? 'SIGKILL');
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }

  async function dispose() {
    await stop();
    discard();
  }

  process.on('exit', discard);
  await start().catch(async (error) => {
    await dispose();
    throw error;
  });
  return { start, stop, dispose };
}
