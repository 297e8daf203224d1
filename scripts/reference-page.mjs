// Builds the page at /docs: Scalar's viewer, which comes ready-made, and our few files from web/reference.
import { createHash } from 'node:crypto';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { gzipSync } from 'node:zlib';
import scalar from '@scalar/fastify-api-reference';
import * as esbuild from 'esbuild';
import fastify from 'fastify';

/** The viewer's own package installs all its sources as well. This plugin holds only the bundle, and serves it. */
async function viewerScript() {
  const app = fastify().register(scalar, { routePrefix: '/viewer', configuration: { url: '/' } });
  const { statusCode, rawPayload } = await app.inject('/viewer/js/scalar.js');
  if (statusCode !== 200) throw new Error('@scalar/fastify-api-reference no longer serves js/scalar.js.');
  return rawPayload;
}

/** Writes `<root>/web/reference`, and resolves to the source files that went into it. */
export async function buildReferencePage(root) {
  const folder = `${root}/web/reference`;
  await rm(folder, { recursive: true, force: true });
  await mkdir(`${folder}/assets`, { recursive: true });
  const { outputFiles, metafile } = await esbuild.build({
    entryPoints: ['web/reference/main.ts', 'web/reference/styles.css'],
    outdir: folder,
    bundle: true,
    minify: true,
    loader: { '.woff2': 'file' },
    metafile: true,
    write: false,
  });
  const assets = [
    ...outputFiles.map(({ path, contents }) => [basename(path), contents]),
    ['scalar.js', await viewerScript()],
    ['logo.svg', await readFile('web/ui/logo.svg')],
  ];
  let html = await readFile('web/reference/index.html', 'utf8');
  for (const [name, bytes] of assets) {
    // Assets are cached for ever, so each name holds a hash. esbuild has given the fonts theirs.
    const isFont = name.endsWith('.woff2');
    const hash = createHash('sha256').update(bytes).digest('hex').slice(0, 8);
    const hashed = isFont ? name : name.replace('.', `-${hash}.`);
    html = html.replace(`/assets/${name}`, `/assets/${hashed}`);
    await writeFile(`${folder}/assets/${hashed}`, bytes);
    if (!isFont) await writeFile(`${folder}/assets/${hashed}.gz`, gzipSync(bytes));
  }
  await writeFile(`${folder}/index.html`, html);
  return [...Object.keys(metafile.inputs), 'node_modules/@scalar/fastify-api-reference'];
}
