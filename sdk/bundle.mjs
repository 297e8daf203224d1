// The SDK has no dependencies, so the two files that use a library get a copy of it, with its licence.
import { readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const SDK = fileURLToPath(new URL('.', import.meta.url));

async function bundle(entry, notice, options) {
  const { outputFiles } = await build({
    absWorkingDir: SDK,
    entryPoints: [entry],
    bundle: true,
    write: false,
    target: 'es2022',
    banner: { js: `/*! ${notice.trim()}\n*/` },
    ...options,
  });
  return outputFiles[0].text;
}

/** `<stowage-uploader>` as one file. As an `iife` it suits any script tag. */
export async function bundleElement(format = 'iife') {
  const preact = dirname(createRequire(import.meta.url).resolve('preact/package.json'));
  return bundle('src/element.ts', `Holds Preact.\n\n${await readFile(join(preact, 'LICENSE'), 'utf8')}`, {
    format,
    minify: true,
    alias: { react: 'preact/compat', 'react-dom': 'preact/compat' },
  });
}

/** Writes over what `tsc` has put in the folder. */
export async function bundleComponents(folder) {
  // Its package carries no copy of its licence, which is the same as ours.
  const licence = (await readFile(join(SDK, 'LICENSE'), 'utf8')).replace(
    /^Copyright .*/m,
    'Copyright (c) 2023 Evan Wallace',
  );
  const placeholder = await bundle('src/react/placeholder.ts', `Holds ThumbHash.\n\n${licence}`, {
    format: 'esm',
  });
  await writeFile(join(folder, 'react/placeholder.js'), placeholder);
  await writeFile(join(folder, 'element.js'), await bundleElement('esm'));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await bundleComponents(join(SDK, 'dist'));
