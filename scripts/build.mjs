// Builds dist/. Name the parts to build only those: node scripts/build.mjs server
import { chmod, copyFile, readFile, rm } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import * as esbuild from 'esbuild';
import { markBuilt } from './fingerprint.mjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

async function buildServer() {
  const manifest = JSON.parse(await readFile('package.json', 'utf8'));
  await rm('dist/server', { recursive: true, force: true });
  // Packages outside `dependencies` are bundled. That freezes the AWS SDK at a release that runs on Node 20.
  await esbuild.build({
    entryPoints: {
      program: 'src/cli/program.ts',
      'hash-thread': 'src/platform/blob-store/digest/hash-thread.ts',
      'scan-thread': 'src/platform/scanner/builtin/scan-thread.ts',
    },
    outdir: 'dist/server',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    external: Object.keys(manifest.dependencies),
    banner: {
      js: "import { createRequire as bundleRequire } from 'node:module'; const require = bundleRequire(import.meta.url);",
    },
    logLevel: 'warning',
  });
  await copyFile('src/cli/stowage.cjs', 'dist/stowage.cjs');
  await chmod('dist/stowage.cjs', 0o755);
}

async function buildPages(app) {
  const vite = await import('vite');
  await vite.build({ configFile: `web/${app}/vite.config.ts`, logLevel: 'warn' });
}

const parts = {
  server: buildServer,
  dashboard: () => buildPages('dashboard'),
  intake: () => buildPages('intake'),
};

const chosen = process.argv.slice(2);
for (const name of chosen.length > 0 ? chosen : Object.keys(parts)) await parts[name]();
if (chosen.length === 0) markBuilt();
