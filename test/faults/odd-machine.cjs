// Preloaded into the program, to make this machine act like those named in TEST_ODDITIES.
const fs = require('node:fs');

function refuse(code, syscall) {
  throw Object.assign(new Error(`${code}: ${syscall}`), { code, syscall });
}

const ODDITIES = {
  /** No hard links and no modes. */
  exfat() {
    for (const call of ['link', 'chmod', 'copyFile']) {
      fs[`${call}Sync`] = () => refuse('EPERM', call);
      fs.promises[call] = async () => refuse('EPERM', call);
    }
  },
  /** Docker Desktop's shared folders, as Node 20 reports them. */
  virtiofs() {
    const { statfsSync } = fs;
    fs.statfsSync = (path) => ({ ...statfsSync(path), bsize: 1024 * 1024, frsize: undefined });
  },
  /** A directory cannot be synced. */
  smb() {
    const { open } = fs.promises;
    fs.promises.open = async (...args) => {
      const handle = await open(...args);
      if ((await handle.stat()).isDirectory()) handle.sync = async () => refuse('EINVAL', 'fsync');
      return handle;
    };
  },
  /** Wine 8 lacks the socket option, which `fetch` asks for. */
  noKeepAlive() {
    require('node:net').Socket.prototype.setKeepAlive = function () {
      return this;
    };
  },
  /** The optional package for `sendfile` has no build for it. */
  noKoffi() {
    const { dlopen } = process;
    process.dlopen = (...args) => (args[1].includes('koffi') ? refuse('ENOENT', 'dlopen') : dlopen(...args));
  },
  /** Too old for the SQLite driver. The text is the loader's. */
  glibc() {
    process.dlopen = (_module, path) => {
      throw new Error(`/lib64/libm.so.6: version \`GLIBC_2.29' not found (required by ${path})`);
    };
  },
};

for (const name of process.env.TEST_ODDITIES.split(',')) ODDITIES[name]();
require('node:module').syncBuiltinESMExports();
