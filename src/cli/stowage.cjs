#!/usr/bin/env node
// CommonJS, because the size of the thread pool is fixed at its first use, and loading an ES module uses it.
// With the default of four, uploads queue behind one another's disk syncs.
process.env.UV_THREADPOOL_SIZE ??= '16';

import('./server/program.js')
  .then(({ runProgram }) => runProgram())
  .catch((error) => {
    // Node itself runs on an older glibc than the SQLite driver does.
    const needed = /version .GLIBC_([\d.]+). not found/.exec(error?.message)?.[1];
    if (needed === undefined) throw error;
    console.error(
      `stowage: This system's glibc is too old: SQLite's driver needs ${needed} or later. Use a newer Linux, such as Debian 11, Ubuntu 20.04 or RHEL 9, or a container.`,
    );
    process.exitCode = 1;
  });
