import * as esbuild from 'esbuild';

/** Benchmarks are TypeScript and use the tests' services, so they are bundled before they run. */
export async function runBundled(entryPoint, name) {
  const outfile = `bench/results/${name}.mjs`;
  await esbuild.build({
    entryPoints: [entryPoint],
    outfile,
    bundle: true,
    packages: 'external',
    format: 'esm',
    platform: 'node',
  });
  await import(`../../${outfile}`);
}
