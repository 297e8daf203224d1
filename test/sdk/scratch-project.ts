// An empty project outside the checkout, with the SDK installed from a server by the line that the docs give.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, readFile, realpath, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import { codeBlocks } from '../docs/code-blocks.ts';
import { freePort } from '../support/services/free-port.ts';
import type { Stowage } from '../support/stowage.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export type ScratchProject = Awaited<ReturnType<typeof createScratchProject>>;

export async function createScratchProject(
  server: Stowage,
  env: Record<string, string> = {},
  parent = tmpdir(),
) {
  const base = await mkdtemp(join(parent, 'stowage-project-'));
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
    npm_config_cache: join(base, 'npm-cache'),
    // It has no packages, so whatever would need a registry fails.
    npm_config_registry: server.url,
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
      const child = spawn(process.execPath, script.split(' '), {
        cwd: path,
        env: { ...shellEnv, ...more, PORT },
      });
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
  await project.sh(install.code.replace('http://localhost:4000', server.url));
  return project;
}
