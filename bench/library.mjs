// node bench/library.mjs [--postgres] [--webhook] [--files N]. Build first. The suite is TypeScript, so it is bundled.
import * as esbuild from 'esbuild';

const outfile = 'bench/results/library.mjs';
await esbuild.build({
  entryPoints: ['bench/library/measure.ts'],
  outfile,
  bundle: true,
  packages: 'external',
  format: 'esm',
  platform: 'node',
});
await import(`../${outfile}`);
