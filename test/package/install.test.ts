// The tests build on one another: the first installs the clone, which a later one packs.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { png } from '../fixtures/index.ts';
import { Client, send } from '../support/client.ts';
import { filesUnder } from '../support/stack.ts';
import { UserShell } from './user-shell.ts';

const CURRENT_NODE = process.env.STOWAGE_CURRENT_NODE;
const NODES = CURRENT_NODE ? [process.execPath, CURRENT_NODE] : [process.execPath];
const SHIPPED =
  /^(package\.json|LICENSE|(README|SECURITY)\.md|deploy\/[\w.]+|docs\/.+\.(md|png|svg)|dist\/(stowage\.cjs|server\/[\w.-]+\.(js|wasm)|licences\/\w+\.txt|sdk\/(stowage-sdk\.tgz|uploader\.js(\.gz)?)|web\/.+\.(html|js|css|woff2|svg)(\.gz)?))$/;

let shell: UserShell;
beforeAll(() => {
  shell = new UserShell();
}, 600_000);
afterAll(() => shell?.remove(), 600_000);

type Server = Awaited<ReturnType<UserShell['serve']>>;

async function expectPage(url: string) {
  const page = await send(url, { headers: { accept: 'text/html' } });
  expect(page.status, url).toBe(200);
  const assets = page.bytes.toString().match(/(?<=")[^"]*\/assets\/[^"]+/g) ?? [];
  expect(assets).toEqual(
    expect.arrayContaining([expect.stringMatching(/\.js$/), expect.stringMatching(/\.css$/)]),
  );
  for (const asset of assets) expect((await send(new URL(asset, url).href)).status, asset).toBe(200);
}

/** Of a first start: the pages, the SDK, the printed curl line, and a picture with its thumbnail. */
async function expectWorking({ url, printed }: Server) {
  await expectPage(`${url}/sign-in`);
  await expectPage(`${url}/i/any-intake`);
  expect((await send(`${url}/sdk/stowage-sdk.tgz`)).status).toBe(200);

  const [, workspaceId, projectId, apiKey] =
    /Workspace +(\S+)\s+Project +(\S+)\s+API key +(\S+)/.exec(printed.stdout) ?? [];
  const api = new Client(url, { workspaceId, projectId, apiKey });
  const curl = await shell.run(/^ +curl .+/m.exec(printed.stdout)?.[0] as string, { cwd: shell.home });
  const { file } = await api.settled(JSON.parse(curl.stdout).uploadId);
  expect((await send(file.url)).bytes.toString()).toBe('Hello from Stowage');

  const { fileId } = (await api.upload('picture.png', png(400, 400))).file;
  const access = await api.get(`/files/${fileId}/access?variant=thumb_320`);
  expect((await send(access.body.access.url)).headers.get('content-type')).toBe('image/webp');
  expect(printed.stderr).not.toMatch(/Warning|"level":"(warn|error)"/);
}

describe('without root', { timeout: 900_000 }, () => {
  test('`npm start` in a fresh clone installs, builds and serves, until Ctrl-C', async () => {
    await shell.run(
      'git init -q && git add -A && git -c user.name=User -c user.email=user@example.com -c commit.gpgsign=false commit -qm Copy',
      { cwd: shell.clone },
    );
    const server = await shell.serve('npm start', { cwd: shell.clone, env: { NODE_ENV: 'development' } });
    expect(server.printed.stderr).toMatch(/Installing dependencies.+Building/s);
    expect(server.printed.stderr).not.toMatch(/warn/i);
    await expectWorking(server);
    process.kill(-server.pid, 'SIGINT');
    await server.closed;
    expect(server.printed.stderr).toContain('"msg":"Stopped"');
    expect(statSync(join(shell.clone, 'stowage-data')).uid).not.toBe(0);
    expect((await shell.run('git status --porcelain', { cwd: shell.clone })).stdout).toBe('');
  });

  test.each(['SIGTERM', 'SIGINT'])(
    'a later `npm start` only serves, and a %s to npm ends it',
    async (signal) => {
      const server = await shell.serve('npm start', { cwd: shell.clone });
      process.kill(server.pid, signal);
      expect(await server.closed).toBe(0);
      expect(server.printed.stderr).toContain('"msg":"Stopped"');
      expect(server.printed.stderr).not.toMatch(/Installing|Building/);
    },
  );

  test('`npm pack` holds the program, its manual and the licences of what it bundles, and nothing else', async () => {
    await shell.run('mv "$(npm pack --silent)" ../stowage.tgz && tar -xzf ../stowage.tgz -C ..', {
      cwd: shell.clone,
      env: { NODE_ENV: 'development' },
    });
    const unpacked = join(shell.home, 'package');
    const files = filesUnder(unpacked).map((path) => relative(unpacked, path));
    const read = (file: string) => readFileSync(join(unpacked, file), 'utf8');
    expect(files.filter((file) => !SHIPPED.test(file))).toEqual([]);
    expect(files.filter((file) => read(file).includes(shell.home))).toEqual([]);
    expect(read('dist/licences/server.txt')).toMatch(/^@aws-sdk\/client-s3 .+Apache License/ms);
    expect(read('dist/licences/dashboard.txt')).toMatch(/^react-dom .+Meta Platforms/ms);
    expect(read('dist/licences/intake.txt')).toMatch(/^preact /m);
    for (const page of ['dashboard', 'intake'])
      expect(read(`dist/licences/${page}.txt`)).toMatch(/instrument-sans .+SIL OPEN FONT LICENSE/s);
  });

  // Each is installed by one Node and then run by both.
  test.for([
    { how: 'the tarball', what: '../stowage.tgz', installer: 0 },
    { how: 'the tarball with --ignore-scripts', what: '--ignore-scripts ../stowage.tgz', installer: -1 },
    { how: 'a git URL', what: '"git+file://$(dirname "$PWD")/stowage"', installer: -1 },
  ])(
    'installing $how into an empty project gives a working `stowage`',
    async ({ what, installer }, { skip }) => {
      // It installs every package and builds once more, which takes a tenth of the whole suite's time.
      skip(what.includes('git+') && !CURRENT_NODE, 'STOWAGE_CURRENT_NODE is not set');
      const cwd = (await shell.run('mktemp -d "$PWD/project-XXXXXX"', { cwd: shell.home })).stdout.trim();
      const { stderr } = await shell.run(
        `echo '{}' > package.json && npm install --no-audit --no-fund ${what}`,
        {
          cwd,
          node: NODES.at(installer),
          env: { NODE_ENV: 'production' },
        },
      );
      expect(stderr).not.toMatch(/EBADENGINE|ERESOLVE/);
      expect(existsSync(join(cwd, 'node_modules/vite'))).toBe(false);

      for (const [at, runner] of NODES.entries()) {
        const env = { STOWAGE_DATA_DIR: `data-${at}` };
        const server = await shell.serve('node_modules/.bin/stowage serve', { cwd, node: runner, env });
        await expectWorking(server);
        process.kill(server.pid, 'SIGTERM');
        expect(await server.closed).toBe(0);
      }
    },
  );

  test('the second Node is 24 or later', async ({ skip }) => {
    skip(!CURRENT_NODE && process.env.STOWAGE_REQUIRE_SERVICES !== '1', 'STOWAGE_CURRENT_NODE is not set');
    expect(CURRENT_NODE, 'STOWAGE_CURRENT_NODE').toBeTruthy();
    const { stdout } = await shell.run('node -p process.versions.node', {
      cwd: shell.home,
      node: NODES.at(-1),
    });
    expect(Number.parseInt(stdout, 10)).toBeGreaterThanOrEqual(24);
  });
});
