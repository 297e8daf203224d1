import { execFileSync } from 'node:child_process';
import { chmodSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { GetObjectCommand, PutObjectCommand } from '@aws-sdk/client-s3';
import { getSignedUrl } from '@aws-sdk/s3-request-presigner';
import { startDaemon } from '../../test/support/services/daemon.ts';
import { freePort } from '../../test/support/services/free-port.ts';
import { startMinio, withS3 } from '../../test/support/services/minio.ts';
import { requireProgram } from '../../test/support/services/programs.ts';
import { childPid } from './processes.ts';
import { scratchDirectory } from './stowage-server.ts';

const answers = (port: number) => () => fetch(`http://127.0.0.1:${port}/`).then(() => true);

export async function startMinioRival() {
  const minio = await startMinio();
  const Bucket = await minio.createBucket();
  const port = Number(new URL(minio.endpoint).port);
  let made = 0;

  /** Presigned URLs for new objects. */
  const presign = (count: number) =>
    withS3(minio, (s3) => {
      s3.config.requestChecksumCalculation = async () => 'WHEN_REQUIRED';
      s3.config.responseChecksumValidation = async () => 'WHEN_REQUIRED';
      const signed = Array.from({ length: count }, async () => {
        const object = { Bucket, Key: `object-${made++}` };
        return {
          put: await getSignedUrl(s3, new PutObjectCommand(object)),
          get: await getSignedUrl(s3, new GetObjectCommand(object)),
        };
      });
      return Promise.all(signed);
    });
  return { port, pid: childPid(`:${port}`), presign, dispose: minio.dispose };
}

/** Serves the given files as Debian's configuration would: sendfile, a worker a core, and an access log. */
export async function startNginx(files: Record<string, Buffer>) {
  const [folder, port] = [scratchDirectory(), await freePort()];
  chmodSync(folder, 0o755);
  for (const [name, content] of Object.entries(files))
    writeFileSync(join(folder, name), content, { mode: 0o644 });
  const temporaryPaths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${kind};`,
  );
  const configuration = `daemon off; worker_processes auto; pid nginx.pid; events {}
    http { sendfile on; tcp_nopush on; access_log access.log; ${temporaryPaths.join(' ')}
      server { listen 127.0.0.1:${port}; root ${folder}; } }`;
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
