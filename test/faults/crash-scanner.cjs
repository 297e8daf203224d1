// Preloaded into a server: a thread dies when it is asked to scan a file whose digest names a file in TEST_POISON_DIR.
const { existsSync } = require('node:fs');
const { join } = require('node:path');
const { parentPort } = require('node:worker_threads');

if (parentPort) {
  const on = parentPort.on.bind(parentPort);
  parentPort.on = (name, listener) =>
    on(name, (message) => {
      const digest = message?.target?.sha256;
      if (digest && existsSync(join(process.env.TEST_POISON_DIR, digest))) process.exit(70);
      listener(message);
    });
}
