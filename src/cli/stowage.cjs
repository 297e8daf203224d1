#!/usr/bin/env node
// CommonJS, because the size of the thread pool is fixed at its first use, and loading an ES module uses it.
// With the default of four, uploads queue behind one another's disk syncs.
process.env.UV_THREADPOOL_SIZE ??= '16';

import('./server/program.js').then(({ runProgram }) => runProgram());
