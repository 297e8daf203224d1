// npm run bench [-- suite...]. The suites are TypeScript and use the tests' services, so they are bundled first.
import * as esbuild from 'esbuild';

const outfile = 'bench/results/suites.mjs';
await esbuild.build({
  entryPoints: ['bench/suites/index.ts'],
  outfile,
  bundle: true,
  packages: 'external',
  format: 'esm',
  platform: 'node',
});
await import(`../${outfile}`);
