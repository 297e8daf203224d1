// Makes the files that the server gives out under /sdk/.
import { execFile } from 'node:child_process';
import { copyFile, mkdir, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import * as tar from 'tar';
import { bundleComponents, bundleElement } from '../sdk/bundle.mjs';

/** What `npm pack` would put in the package. */
async function assemblePackage(folder) {
  const dist = join(folder, 'dist');
  const tsc = ['node_modules/typescript/bin/tsc', '-p', 'sdk/tsconfig.json', '--noCheck', '--outDir', dist];
  await promisify(execFile)(process.execPath, tsc).catch((error) => {
    throw new Error(`The SDK does not compile.\n${error.stdout}${error.stderr}`);
  });
  await bundleComponents(dist);
  for (const name of ['package.json', 'README.md', 'LICENSE'])
    await copyFile(join('sdk', name), join(folder, name));
}

/** Lock files hold its digest, so nothing in it may depend on when or by whom it was built. */
async function packTarball(cwd, file) {
  const entries = await readdir(cwd, { recursive: true });
  const onWriteEntry = ({ stat, type }) => Object.assign(stat, { mode: type === 'File' ? 0o644 : 0o755 });
  const fixed = { portable: true, mtime: new Date('2000-01-01'), noDirRecurse: true, onWriteEntry };
  await tar.create({ ...fixed, cwd, file, gzip: { level: 9 } }, entries.sort());
}

/** Writes `<folder>/sdk`. */
export async function buildSdk(folder) {
  const target = join(folder, 'sdk');
  await mkdir(target, { recursive: true });
  const scratch = await mkdtemp(join(tmpdir(), 'stowage-sdk-'));
  try {
    await assemblePackage(join(scratch, 'package'));
    await packTarball(scratch, join(target, 'stowage-sdk.tgz'));
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
  const element = await bundleElement();
  await writeFile(join(target, 'uploader.js'), element);
  await writeFile(join(target, 'uploader.js.gz'), gzipSync(element, { level: 9 }));
}
