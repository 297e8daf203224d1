// An empty project outside the checkout, with the packed SDK installed by the line that the docs give.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cp, mkdir, mkdtemp, readFile, realpath, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import { codeBlocks } from '../docs/code-blocks.ts';
import { freePort } from '../support/services/free-port.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** Test files run side by side, so each packs a copy: packing builds into the package's own folder. */
async function copyOfCheckout(folder: string) {
  await cp(join(ROOT, 'sdk'), join(folder, 'sdk'), {
    recursive: true,
    filter: (path) => path !== join(ROOT, 'sdk/dist'),
  });
  await symlink(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  return folder;
}

export type ScratchProject = Awaited<ReturnType<typeof createScratchProject>>;

export async function createScratchProject(env: Record<string, string> = {}) {
  const base = await mkdtemp(join(tmpdir(), 'stowage-project-'));
  const path = join(base, 'project');
  // Without the settings and PATH entries that `npm test` adds, as in a reader's own shell.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(npm_|STOWAGE_|VITEST|NODE_ENV)/i.test(name),
  );
  const shellEnv = {
    ...Object.fromEntries(inherited),
    PATH: [
      join(base, 'bin'),
      ...process.env.PATH.split(':').filter((entry) => !entry.includes('node_modules')),
    ].join(':'),
    npm_config_offline: 'true',
    npm_config_audit: 'false',
    npm_config_update_notifier: 'false',
    ...env,
  };

  const project = {
    path,
    async write(name: string, text: string, mode?: number) {
      await mkdir(dirname(join(path, name)), { recursive: true });
      await writeFile(join(path, name), text, { mode });
    },
    /** Gives standard output, or throws with all the output. */
    async sh(script: string) {
      const options = { cwd: path, env: shellEnv };
      const { stdout } = await promisify(execFile)('bash', ['-eo', 'pipefail', '-c', script], options).catch(
        (error) => {
          throw new Error(`${error.message}\n${error.stdout}`);
        },
      );
      return stdout;
    },
    /** Lends it packages of the checkout, so that nothing is downloaded. */
    async borrow(...names: string[]) {
      for (const name of names) {
        await mkdir(dirname(join(path, 'node_modules', name)), { recursive: true });
        await symlink(await realpath(join(ROOT, 'node_modules', name)), join(path, 'node_modules', name));
      }
    },
    async typeCheck(files: string[], compilerOptions: object) {
      const strict = { strict: true, noEmit: true, target: 'es2022' };
      await project.write(
        'tsconfig.json',
        JSON.stringify({ files, compilerOptions: { ...strict, ...compilerOptions } }),
      );
      return project.sh(`"${ROOT}/node_modules/.bin/tsc" -p tsconfig.json`);
    },
    /** Runs a server until the test ends. It must listen on `PORT`. */
    async serve(script: string, more: Record<string, string> = {}) {
      const PORT = more.PORT ?? `${await freePort()}`;
      const child = spawn(process.execPath, [script], { cwd: path, env: { ...shellEnv, ...more, PORT } });
      let output = '';
      for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
      const exited = once(child, 'exit');
      onTestFinished(async () => {
        child.kill();
        await exited;
      });
      const url = `http://127.0.0.1:${PORT}`;
      const state = () =>
        fetch(url).then(
          () => 'listening',
          () => output,
        );
      await expect.poll(state, { timeout: 60_000 }).toBe('listening');
      return { url, output: () => output };
    },
    remove: () => rm(base, { recursive: true, force: true }),
  };

  await project.write('package.json', '{ "name": "scratch", "private": true, "type": "module" }');
  await project.write('hello.txt', 'Hello, Stowage\n');
  await project.write(
    '../bin/stowage',
    `#!/bin/sh\nexec "${process.execPath}" "${ROOT}/dist/stowage.cjs" "$@"\n`,
    0o755,
  );
  const install = codeBlocks(await readFile(join(ROOT, 'docs/sdk.md'), 'utf8')).find(
    (block) => block.mark === 'install',
  );
  await project.sh(install.code.replace('path/to/stowage', await copyOfCheckout(join(base, 'stowage'))));
  return project;
}
