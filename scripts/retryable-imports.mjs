// Node remembers a failed `import()` for ever, so a moment without a free descriptor would break a lazily loaded
// part until a restart. `require` forgets a failure, and needs one descriptor where `import()` opens many.
import { readFile, writeFile } from 'node:fs/promises';

// As long as the word `import`, so that source maps stay right. Node 21, and 22 before 22.12, cannot require a module.
const LOADER =
  'function $chunk(path) { return Promise.resolve(path).then(process.features.require_module ? require : (p) => import(p)); }';

/** Rewrites the lazy imports of bundled files, those of libraries included. No chunk may use a top-level `await`. */
export async function makeImportsRetryable(paths) {
  for (const path of paths.filter((name) => name.endsWith('.js'))) {
    const code = await readFile(path, 'utf8');
    // The bundler may break a long line anywhere, even within the string.
    const rewritten = code.replace(/\bimport(?=\(\s*"(?:\\\n)?\.)/g, () => '$chunk');
    // The first line is the banner, which defines `require`.
    if (rewritten !== code)
      await writeFile(
        path,
        rewritten.replace('\n', () => ` ${LOADER}\n`),
      );
  }
}
