// Builds dist/. Name the parts to build only those: node scripts/build.mjs server
import { chmod, copyFile, readFile, rm, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import * as esbuild from 'esbuild';
import { buildSdk } from './build-sdk.mjs';
import { markBuilt } from './fingerprint.mjs';
import { writeLicences } from './licences.mjs';
import { buildReferencePage } from './reference-page.mjs';
import { makeImportsRetryable } from './retryable-imports.mjs';
import { serverBundle } from './server-bundle.mjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
// With any other value Vite bundles React's development build, and this machine's paths with it.
process.env.NODE_ENV = 'production';

async function buildServer() {
  await rm('dist/server', { recursive: true, force: true });
  const { metafile } = await esbuild.build({ ...serverBundle('dist'), metafile: true });
  await makeImportsRetryable(Object.keys(metafile.outputs));
  await writeLicences('server', Object.keys(metafile.inputs));
  await writeLicences('reference', await buildReferencePage('dist'));
  await copyFile('src/cli/stowage.cjs', 'dist/stowage.cjs');
  await chmod('dist/stowage.cjs', 0o755);
}

async function buildPages(app) {
  const vite = await import('vite');
  const { output } = await vite.build({ configFile: `web/${app}/vite.config.ts`, logLevel: 'warn' });
  for (const { fileName } of output.filter((file) => /\.(?:js|css|svg)$/.test(file.fileName))) {
    const path = `dist/web/${app}/${fileName}`;
    await writeFile(`${path}.gz`, gzipSync(await readFile(path), { level: 9 }));
  }
  const sources = output.flatMap(
    (file) => file.moduleIds ?? file.originalFileNames.map((name) => resolve('web', app, name)),
  );
  // Tailwind's base styles are in the pages, but it is no module of theirs.
  await writeLicences(app, [...sources, 'node_modules/tailwindcss']);
}

const parts = {
  server: buildServer,
  dashboard: () => buildPages('dashboard'),
  intake: () => buildPages('intake'),
  sdk: () => buildSdk('dist'),
};

const chosen = process.argv.slice(2);
for (const name of chosen.length > 0 ? chosen : Object.keys(parts)) await parts[name]();
if (chosen.length === 0) markBuilt();
