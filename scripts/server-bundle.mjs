import { readFileSync } from 'node:fs';

/** The esbuild options that bundle the server into `folder`, which must lie beside package.json. */
export function serverBundle(folder) {
  const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
  // Only native packages, which are the `dependencies`, stay outside. A lazily imported CommonJS package has only `default`.
  return {
    entryPoints: {
      program: 'src/cli/program.ts',
      decoder: 'src/features/media/decoder/main.ts',
      'watchdog-thread': 'src/features/media/decoder/watchdog-thread.ts',
      'hash-thread': 'src/platform/spool/hash-thread.ts',
      'scan-thread': 'src/platform/scanner/builtin/scan-thread.ts',
      'vacuum-thread': 'src/platform/database/sqlite/vacuum-thread.ts',
      pdfium: 'node_modules/@hyzyla/pdfium/dist/pdfium.wasm',
      MediaInfoModule: 'node_modules/mediainfo.js/dist/MediaInfoModule.wasm',
    },
    // Its default build for bundlers runs only in browsers.
    alias: { 'mediainfo.js': './node_modules/mediainfo.js/dist/esm/index.js' },
    loader: { '.wasm': 'copy' },
    outdir: `${folder}/server`,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    external: Object.keys(manifest.dependencies),
    // Node keeps all source text in memory. Names stay, for stack traces, and the build writes the licences out.
    legalComments: 'none',
    minifyWhitespace: true,
    lineLimit: 200,
    banner: {
      js: "import { createRequire as bundleRequire } from 'node:module'; const require = bundleRequire(import.meta.url);",
    },
    logLevel: 'warning',
  };
}
