import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { environmentWith } from '../support/command.ts';
import type { Env } from '../support/stack.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

async function run(cwd: string, [program, ...args]: string[], settings: Env = {}) {
  const env = Object.entries(environmentWith(settings)).filter(([name]) => !name.startsWith('VITEST'));
  await promisify(execFile)(program, args, { cwd, env: Object.fromEntries(env) }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
}

/** Unpacks a commit into `folder`, and builds its server with its own dependencies. */
export async function buildCommit(commit: string, folder: string) {
  mkdirSync(folder);
  await run(ROOT, ['git', 'archive', `--output=${folder}.tar`, commit]).catch((cause) => {
    throw new Error(`This clone lacks the commit ${commit}. A shallow one needs "git fetch --unshallow".`, {
      cause,
    });
  });
  await run(folder, ['tar', '-xf', `${folder}.tar`]);
  const lockOf = (root: string) => readFileSync(join(root, 'package-lock.json'), 'utf8');
  if (lockOf(folder) === lockOf(ROOT)) symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  else
    await run(folder, ['npm', 'ci', '--include=dev', '--ignore-scripts', '--prefer-offline', '--no-audit']);
  await run(folder, [process.execPath, 'scripts/build.mjs', 'server']);
  return folder;
}

/** Runs a checkout's own fill.ts against its own build. */
export function fillWith(checkout: string, directory: string, receiverUrl: string) {
  const vitest = [process.execPath, 'node_modules/vitest/vitest.mjs', 'run'];
  return run(checkout, [...vitest, '--config', 'test/compatibility/fill.config.ts'], {
    FILL_DIR: directory,
    FILL_RECEIVER_URL: receiverUrl,
  });
}
