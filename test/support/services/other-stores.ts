// S3-compatible stores besides MinIO, for `npm run test:platforms` and the benchmark.
import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { PutObjectCommand } from '@aws-sdk/client-s3';
import { startDaemon } from './daemon.ts';
import { freePort } from './free-port.ts';
import { createBucket, withS3 } from './minio.ts';
import { requireProgram } from './programs.ts';

const hex = (bytes: number) => randomBytes(bytes).toString('hex');

export async function startGarage() {
  const program = requireProgram('garage');
  const folder = await mkdtemp(join(tmpdir(), 'stowage-garage-'));
  const [address, rpcAddress] = [`127.0.0.1:${await freePort()}`, `127.0.0.1:${await freePort()}`];
  const config = `metadata_dir = "${folder}/meta"
data_dir = "${folder}/data"
db_engine = "sqlite"
replication_factor = 1
rpc_bind_addr = "${rpcAddress}"
rpc_public_addr = "${rpcAddress}"
rpc_secret = "${hex(32)}"
[s3_api]
s3_region = "us-east-1"
api_bind_addr = "${address}"
`;
  await writeFile(join(folder, 'garage.toml'), config, { mode: 0o600 });
  const garage = async (command: string) =>
    (await promisify(execFile)(program, ['-c', 'garage.toml', ...command.split(' ')], { cwd: folder }))
      .stdout;
  const daemon = await startDaemon({
    program,
    args: ['-c', 'garage.toml', 'server'],
    folder,
    isReady: async () => Boolean(await garage('status')),
  });
  const credentials = { accessKeyId: `GK${hex(12)}`, secretAccessKey: hex(32) };
  await garage(`layout assign -z here -c 10G ${(await garage('node id -q')).split('@')[0]}`);
  await garage('layout apply --version 1');
  await garage(`key import --yes ${credentials.accessKeyId} ${credentials.secretAccessKey}`);
  await garage(`key allow --create-bucket ${credentials.accessKeyId}`);
  return { ...daemon, endpoint: `http://${address}`, credentials };
}

export async function startSeaweedFs() {
  const folder = await mkdtemp(join(tmpdir(), 'stowage-seaweedfs-'));
  const ports: Record<string, number> = {};
  for (const part of ['master', 'volume', 'filer', 's3'])
    for (const name of [`${part}.port`, `${part}.port.grpc`]) ports[name] = await freePort();
  const credentials = { accessKeyId: 'stowage', secretAccessKey: hex(16) };
  const server = { endpoint: `http://127.0.0.1:${ports['s3.port']}`, credentials };
  // Each bucket takes volumes of its own, and the suite makes a bucket for each test.
  const flags =
    '-ip=127.0.0.1 -master.telemetry=false -s3 -s3.port.iceberg=0 -volume.max=1000 -master.volumeSizeLimitMB=64';
  const daemon = await startDaemon({
    program: requireProgram('weed'),
    args: [
      'server',
      `-dir=${folder}`,
      ...flags.split(' '),
      ...Object.entries(ports).map(([name, port]) => `-${name}=${port}`),
    ],
    folder,
    options: {
      env: {
        HOME: folder,
        AWS_ACCESS_KEY_ID: credentials.accessKeyId,
        AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey,
      },
    },
    async isReady() {
      const probe = new PutObjectCommand({ Bucket: await createBucket(server), Key: 'probe', Body: 'probe' });
      return Boolean(await withS3(server, (s3) => s3.send(probe)));
    },
  });
  return { ...daemon, ...server, filerPort: ports['filer.port'] };
}
