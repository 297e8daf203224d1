import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { environmentWith } from '../support/command.ts';
import type { Env } from '../support/stack.ts';
import { sha256 } from '../support/values.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const RELEASES: string[] = JSON.parse(
  readFileSync(join(ROOT, 'test/compatibility/releases.json'), 'utf8'),
);

async function run(cwd: string, [program, ...args]: string[], settings: Env = {}) {
  const env = Object.entries(environmentWith(settings)).filter(([name]) => !name.startsWith('VITEST'));
  return promisify(execFile)(program, args, { cwd, env: Object.fromEntries(env) }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
}

const lockOf = (root: string) => readFileSync(join(root, 'package-lock.json'), 'utf8');
const packagesOf = (root: string): Record<string, { version: string; integrity?: string }> =>
  JSON.parse(lockOf(root)).packages;

/**
 * Gives a checkout exactly the packages in its lock. While this one's lock has only gained and lost packages since,
 * the shared ones are linked and the lost ones fetched. A changed version may reach into any of them, and takes `npm ci`.
 */
async function install(folder: string) {
  const ours = packagesOf(ROOT);
  const theirs = Object.entries(packagesOf(folder)).filter(([path]) => path !== '');
  const isNested = (path: string) => path.includes('/node_modules/');
  if (theirs.some(([path, { version }]) => (ours[path] ? ours[path].version !== version : isNested(path)))) {
    await run(folder, ['npm', 'ci', '--include=dev', '--ignore-scripts', '--prefer-offline', '--no-audit']);
    return;
  }
  for (const [path, { version, integrity }] of theirs.filter(([path]) => !isNested(path))) {
    const target = join(folder, path);
    mkdirSync(ours[path] ? dirname(target) : target, { recursive: true });
    if (!ours[path]) {
      const name = `${path.replace('node_modules/', '')}@${version}`;
      const [packed] = JSON.parse(
        (await run(folder, ['npm', 'pack', name, '--json', '--prefer-offline'])).stdout,
      );
      if (packed.integrity !== integrity) throw new Error(`${name} is not the package that the lock names.`);
      await run(folder, ['tar', '-xf', packed.filename, '-C', path, '--strip-components=1']);
    } else if (existsSync(join(ROOT, path))) symlinkSync(join(ROOT, path), target, 'junction');
  }
}

/** A checkout of a commit, with its server built from its own dependencies. Test files and later runs share it. */
export async function buildCommit(commit: string) {
  const { stdout: id } = await run(ROOT, ['git', 'rev-parse', '--verify', `${commit}^{commit}`]).catch(
    (cause) => {
      throw new Error(`This clone lacks the commit ${commit}. A shallow one needs "git fetch --unshallow".`, {
        cause,
      });
    },
  );
  const checkout = join(ROOT, '.cache', `release-${sha256(id + ROOT + lockOf(ROOT)).slice(0, 16)}`);
  if (existsSync(checkout)) return checkout;
  mkdirSync(dirname(checkout), { recursive: true });
  const folder = mkdtempSync(`${checkout}-`);
  try {
    await run(ROOT, ['git', 'archive', `--output=${join(folder, 'source.tar')}`, commit]);
    await run(folder, ['tar', '-xf', 'source.tar']);
    await install(folder);
    await run(folder, [process.execPath, 'scripts/build.mjs', 'server']);
    // Another test file may have got there first.
    if (!existsSync(checkout)) renameSync(folder, checkout);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  return checkout;
}

/** Runs a checkout's own fill.ts against its own build. */
export function fillWith(checkout: string, directory: string, receiverUrl: string) {
  const vitest = [process.execPath, 'node_modules/vitest/vitest.mjs', 'run'];
  return run(checkout, [...vitest, '--config', 'test/compatibility/fill.config.ts'], {
    FILL_DIR: directory,
    FILL_RECEIVER_URL: receiverUrl,
  });
}
