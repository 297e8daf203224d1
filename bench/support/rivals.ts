import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join, resolve } from 'node:path';
import { DeleteObjectCommand, GetObjectCommand, PutObjectCommand } from '@aws-sdk/client-s3';
import { getSignedUrl } from '@aws-sdk/s3-request-presigner';
import { startDaemon } from '../../test/support/services/daemon.ts';
import { freePort } from '../../test/support/services/free-port.ts';
import { startMinio, withS3 } from '../../test/support/services/minio.ts';
import { startSeaweedFs } from '../../test/support/services/other-stores.ts';
import { requireProgram } from '../../test/support/services/programs.ts';
import { childPid } from './processes.ts';
import { scratchDirectory } from './stowage-server.ts';

const answers = (port: number) => () =>
  fetch(`http://127.0.0.1:${port}/`, { redirect: 'manual' }).then(() => true);

export interface ObjectStore {
  port: number;
  pid: number;
  /** URLs for new objects. */
  newUrls(count: number): Promise<{ put: string; get: string; remove: string }[]>;
  dispose(): Promise<void>;
}

/** Through its filer, which syncs a write when asked. The S3 gateway of 4.18 does not, whatever `fs.configure` says. */
export async function startSeaweedRival(): Promise<ObjectStore> {
  const { filerPort: port, dispose } = await startSeaweedFs();
  let made = 0;
  const newUrls = async (count: number) =>
    Array.from({ length: count }, () => `http://127.0.0.1:${port}/files/${made++}`).map((url) => ({
      put: `${url}?fsync=true`,
      get: url,
      remove: url,
    }));
  // The first write makes the volumes, and others would fail meanwhile.
  await fetch((await newUrls(1))[0].put, { method: 'PUT', body: 'first' });
  return { port, pid: childPid(`port=${port}`), newUrls, dispose };
}

export async function startMinioRival(): Promise<ObjectStore> {
  const server = await startMinio();
  const Bucket = await server.createBucket();
  const port = Number(new URL(server.endpoint).port);
  let made = 0;

  const newUrls = (count: number) =>
    withS3(server, (s3) => {
      s3.config.requestChecksumCalculation = async () => 'WHEN_REQUIRED';
      s3.config.responseChecksumValidation = async () => 'WHEN_REQUIRED';
      const signed = Array.from({ length: count }, async () => {
        const object = { Bucket, Key: `object-${made++}` };
        return {
          put: await getSignedUrl(s3, new PutObjectCommand(object)),
          get: await getSignedUrl(s3, new GetObjectCommand(object)),
          remove: await getSignedUrl(s3, new DeleteObjectCommand(object)),
        };
      });
      return Promise.all(signed);
    });
  return { port, pid: childPid(`:${port}`), newUrls, dispose: server.dispose };
}

/** Serves the given files as Debian's configuration would: sendfile, a worker a core, and an access log. */
export async function startNginx(files: Record<string, Buffer>) {
  const [folder, port] = [scratchDirectory(), await freePort()];
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return runNginx(folder, port, `server { listen 127.0.0.1:${port}; root ${folder}; }`);
}

/** `deploy/nginx.conf`, without TLS like its rival. */
export function startNginxBefore(
  { port: upstream, dataDir }: { port: number; dataDir: string },
  port: number,
) {
  const site = readFileSync('deploy/nginx.conf', 'utf8')
    .replace(/server \{\s+listen 80;[^}]*\}/, '')
    .replace('listen 443 ssl', `listen 127.0.0.1:${port}`)
    .replace(/^ +ssl_.*$/gm, '')
    .replace('127.0.0.1:4000', `127.0.0.1:${upstream}`)
    .replace('/var/log/nginx/', '')
    .replace('/var/lib/stowage', dataDir);
  return runNginx(scratchDirectory(), port, site);
}

async function runNginx(folder: string, port: number, site: string) {
  const temporaryPaths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${kind};`,
  );
  const configuration = `daemon off; user ${userInfo().username}; worker_processes auto; pid nginx.pid; events {}
    http { sendfile on; tcp_nopush on; access_log access.log; ${temporaryPaths.join(' ')}
      ${site} }`;
  writeFileSync(join(folder, 'nginx.conf'), configuration);
  const args = ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'];
  const { dispose } = await startDaemon({
    program: requireProgram('nginx'),
    args,
    folder,
    stopSignal: 'SIGTERM',
    isReady: answers(port),
  });
  return { port, pid: childPid(folder), dispose };
}

export async function startTusServer() {
  const [folder, port] = [scratchDirectory(), await freePort()];
  const args = [resolve('bench/support/tus-server.mjs'), String(port), folder];
  const { dispose } = await startDaemon({ program: process.execPath, args, folder, isReady: answers(port) });
  return { port, pid: childPid(folder), dispose };
}

/** Installed for the run alone, so that nobody else has to install it. It serves the images in a folder. */
export async function startIpx(images: string) {
  const [folder, port] = [scratchDirectory(), await freePort()];
  execFileSync('npm', [
    'install',
    '--prefix',
    folder,
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
    'ipx@4.1.0',
  ]);
  const args = [
    'node_modules/ipx/dist/cli.mjs',
    'serve',
    `--dir=${images}`,
    '--host=127.0.0.1',
    `--port=${port}`,
  ];
  const { dispose } = await startDaemon({ program: process.execPath, args, folder, isReady: answers(port) });
  return { port, dispose };
}
