// Runs Stowage from its source. The server is bundled into .dev and restarts after each edit. This process takes
// its port, lets Vite serve the pages' modules with hot reload, and passes every other request on to it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFile, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { createServer, request } from 'node:http';
import { resolve } from 'node:path';
import { pipeline } from 'node:stream';
import { fileURLToPath } from 'node:url';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import { buildSdk } from './build-sdk.mjs';
import { buildReferencePage } from './reference-page.mjs';
import { serverBundle } from './server-bundle.mjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const FOLDER = '.dev';
const HOST = '127.0.0.1';
const port = Number(process.env.STOWAGE_PORT || 4000);
const front = createServer({ requestTimeout: 0 });

async function freePort() {
  const probe = createServer().listen(0, HOST);
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

/** The server goes on sending index.html, as it does when built. This one takes its modules from Vite. */
async function servePages(app) {
  const base = `/@${app}/`;
  const pages = await vite.createServer({
    configFile: `web/${app}/vite.config.ts`,
    base,
    appType: 'custom',
    cacheDir: resolve('node_modules/.vite', app),
    clearScreen: false,
    css: { devSourcemap: true },
    server: {
      middlewareMode: true,
      hmr: { server: front },
      // Not the whole project, which holds the data directory.
      fs: { allow: ['web', 'sdk/src', 'src/contract', 'node_modules'].map((path) => resolve(path)) },
    },
  });
  const html = (await readFile(`web/${app}/index.html`, 'utf8')).replace(
    /(?<=(?:src|href)=")\.[^"]+/g,
    (path) =>
      path.startsWith('./')
        ? path.slice(1)
        : `/@fs/${vite.normalizePath(resolve('web', app, path)).replace(/^\//, '')}`,
  );
  await mkdir(`${FOLDER}/web/${app}/assets`, { recursive: true });
  await writeFile(`${FOLDER}/web/${app}/index.html`, await pages.transformIndexHtml('/index.html', html));
  return { base, handle: pages.middlewares };
}

const serverPort = await freePort();
let server;
let markStarted;
/** Requests wait for this, so none fails because of a restart. */
let started = new Promise((resolve) => {
  markStarted = resolve;
});

async function stopServer() {
  if (server === undefined || server.exitCode !== null || server.signalCode !== null) return;
  // Stowage loses nothing when it is killed, and a graceful stop would wait for uploads.
  server.kill('SIGKILL');
  await once(server, 'exit');
}

function startServer() {
  const publicUrl = process.env.STOWAGE_PUBLIC_URL || `http://localhost:${port}`;
  server = spawn(
    process.execPath,
    ['--enable-source-maps', `${FOLDER}/stowage.cjs`, 'serve', ...process.argv.slice(2)],
    {
      env: {
        ...process.env,
        STOWAGE_HOST: HOST,
        STOWAGE_PORT: String(serverPort),
        STOWAGE_PUBLIC_URL: publicUrl,
      },
      stdio: ['ignore', 'pipe', 'inherit'],
    },
  );
  server.stdout.pipe(process.stdout, { end: false });
  // Its first output is the start-up message.
  return Promise.race([once(server.stdout, 'data'), once(server, 'exit')]);
}

/** After an edit that does not compile, the server that is running stays. */
async function restartAfter({ errors }) {
  if (errors.length > 0) return;
  started = stopServer().then(startServer);
  markStarted(started);
  await started;
}

async function passOn(incoming, outgoing) {
  await started;
  const { method, url: path, headers } = incoming;
  // Seldom asked for, so it is built then and not after each edit.
  if (path.startsWith('/sdk/')) await buildSdk(FOLDER).catch(console.error);
  const forwarded = request(
    { host: HOST, port: serverPort, method, path, headers, agent: false },
    (reply) => {
      // Vite needs inline scripts and styles, which the pages' policy forbids. Downloads keep theirs.
      if (!path.startsWith('/v1/')) delete reply.headers['content-security-policy'];
      pipeline(reply, outgoing.writeHead(reply.statusCode, reply.headers), () => {});
    },
  );
  forwarded.on('error', (error) => {
    if (!outgoing.headersSent)
      outgoing.writeHead(502).end(`The server is not running (${error.message}). See the terminal.`);
  });
  outgoing.on('close', () => forwarded.destroy());
  incoming.pipe(forwarded);
}

let apps = [];
front.on('request', (incoming, outgoing) => {
  const app = apps.find(({ base }) => incoming.url.startsWith(base));
  (app?.handle ?? passOn)(incoming, outgoing);
});
await once(front.listen(port, HOST), 'listening').catch((error) => {
  console.error(`Cannot listen on port ${port} (${error.code}). Stop what is using it, or set STOWAGE_PORT.`);
  process.exit(1);
});
await rm(FOLDER, { recursive: true, force: true });
apps = [await servePages('dashboard'), await servePages('intake')];
await buildReferencePage(FOLDER);
await copyFile('src/cli/stowage.cjs', `${FOLDER}/stowage.cjs`);
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stopServer().then(() => process.exit()));

const bundler = await esbuild.context({
  ...serverBundle(FOLDER),
  sourcemap: true,
  sourcesContent: false,
  plugins: [{ name: 'restart', setup: (build) => build.onEnd(restartAfter) }],
});
await bundler.watch();
