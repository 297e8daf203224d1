// The parts of `npm run test:platforms`. Each may have:
//   debian   packages from apt
//   conda    folder name: the arguments of `micromamba create`. Its programs go on PATH
//   env      variables for the run
//   vitest   the arguments of `vitest run`

/** The files in this folder whose names hold `name`. */
const here = (name) => ['--config', 'test/platforms/vitest.config.ts', `test/platforms/${name}`];

/** Files of the ordinary suite, on PostgreSQL, S3 and ClamAV, with what `env` puts in their place. */
const onServices = (files, env, { debian = [], conda } = {}) => ({
  debian: ['postgresql', 'clamav-daemon', ...debian],
  conda: { minio: ['minio-server'], ...conda },
  env: { STOWAGE_REQUIRE_SERVICES: '1', ...env },
  vitest: ['--project', 'scaled', ...files],
});

const onStore = (name) =>
  onServices(['test/contract/blob-store'], { STOWAGE_TEST_STORE: name }, { conda: { [name]: [name] } });

export const PARTS = {
  windows: {
    debian: ['wine', 'wine64', 'binutils-mingw-w64-x86-64', 'curl'],
    conda: { windows: ['--platform', 'win-64', 'nodejs=20'] },
    vitest: here('windows'),
  },
  bun: { conda: { bun: ['bun'] }, vitest: here('bun') },
  browsers: {
    debian: ['firefox-esr', 'webkit2gtk-driver', 'xvfb', 'fonts-liberation'],
    conda: { geckodriver: ['geckodriver'] },
    vitest: here('browsers'),
  },
  pgbouncer: onServices(
    ['test/acceptance', 'test/contract/database', 'test/contract/queue'],
    { STOWAGE_TEST_POOLER: '1' },
    { debian: ['pgbouncer'] },
  ),
  garage: onStore('garage'),
  seaweedfs: onStore('seaweedfs'),
};
