import { errorCode, UnavailableError } from '../failures.ts';

const CAUSES: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the disk does not allow a file this large',
  EMFILE: 'the server has too many files open',
  ENFILE: 'the machine has too many files open',
  ENOENT: 'the data directory is missing',
  ENOTDIR: 'the data directory is missing',
  EROFS: 'the disk is read-only',
  EACCES: 'the server may not use its data directory',
  EPERM: 'the server may not use its data directory',
  EXDEV: 'blobs/ and the temporary files are on different mounts',
  EIO: 'the disk reports an error',
  ESTALE: 'the disk is no longer mounted',
};

/** Rethrows an error from our own disk, as an outage where it is one. */
export function throwDiskFailure(error: unknown): never {
  const cause = CAUSES[errorCode(error) ?? ''];
  throw cause === undefined
    ? error
    : new UnavailableError(`Storage cannot be used: ${cause}.`, { cause: error });
}
