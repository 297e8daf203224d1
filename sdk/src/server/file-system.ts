import { StowageError } from '../error.ts';

// The little that we use of Node's modules. They are found at run time, so bundlers and edge runtimes never see them.

export interface FileHandle {
  read(buffer: Uint8Array, offset: number, length: number, position: number): Promise<{ bytesRead: number }>;
  appendFile(data: Uint8Array): Promise<void>;
  stat(): Promise<{ size: number; isFile(): boolean }>;
  close(): Promise<void>;
}

interface Modules {
  'node:fs': {
    openAsBlob(path: string): Promise<Blob>;
    promises: {
      open(path: string, flags: string, mode?: number): Promise<FileHandle>;
      stat(path: string): Promise<{ isFile(): boolean }>;
      unlink(path: string): Promise<void>;
    };
  };
  'node:os': { tmpdir(): string };
}

export function nodeModule<Name extends keyof Modules>(name: Name): Modules[Name] | undefined {
  const host = globalThis as { process?: { getBuiltinModule?(name: string): unknown } };
  return host.process?.getBuiltinModule?.(name) as Modules[Name] | undefined;
}

export function unreadable(reason: string, cause?: unknown): StowageError {
  return new StowageError('UNREADABLE_FILE', `The file cannot be read: ${reason}.`, { cause });
}

/** Runs `open` on a path that is a regular file. Opening anything else, such as a pipe, could wait for ever. */
export async function openPath<T>(path: string, open: (fs: Modules['node:fs']) => Promise<T>): Promise<T> {
  const fs = nodeModule('node:fs');
  try {
    if (!fs) throw new Error('this runtime has no file system, so pass a Blob, bytes or a stream');
    if (!(await fs.promises.stat(path)).isFile()) throw new Error(`${path} is not a regular file`);
    return await open(fs);
  } catch (cause) {
    throw unreadable((cause as Error).message, cause);
  }
}
