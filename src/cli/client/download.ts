import { createHash, type Hash, randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { lstat, mkdir, rename, rm, stat } from 'node:fs/promises';
import { dirname, join, sep, win32 } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { FileRecord } from '../../../sdk/src/index.ts';
import { errorMessage, OperatorError } from '../../platform/failures.ts';
import { ZipNames } from '../../platform/http/zip-names.ts';
import { printable, printJson, printLine } from '../terminal.ts';
import { type Client, withClient } from './with-client.ts';

const MAX_CUTS_WITHOUT_PROGRESS = 3;

export interface DownloadFlags {
  output?: string;
  force?: boolean;
  json?: boolean;
}

export class WrongDigestError extends OperatorError {}

/** The file's bytes, resumed after a cut. It throws at the end if they are not the ones recorded. */
export async function* checkedBytes(
  { stowage, bars, signal }: Client,
  file: Pick<FileRecord, 'id' | 'name' | 'sizeBytes' | 'sha256'>,
  { offset, hash }: { offset: number; hash: Hash } = { offset: 0, hash: createHash('sha256') },
): AsyncGenerator<Uint8Array> {
  const bar = bars.add(file.name);
  let cuts = 0;
  let reason = 'the reply ended early';
  try {
    while (offset < file.sizeBytes) {
      if (cuts++ > MAX_CUTS_WITHOUT_PROGRESS)
        throw new OperatorError(`The download keeps being cut: ${reason}.`);
      const response = await stowage.download(file.id, { offset, signal });
      if (offset > 0 && response.status !== 206)
        throw new OperatorError('The download was cut and cannot be resumed.');
      try {
        for await (const bytes of response.body ?? []) {
          hash.update(bytes);
          offset += bytes.length;
          cuts = 0;
          bar.update(Math.min(1, offset / file.sizeBytes));
          yield bytes;
        }
      } catch (error) {
        // fetch reports a broken connection as a TypeError; anything else is the writer's or an interrupt.
        if (!(error instanceof TypeError)) throw error;
        reason = errorMessage(error.cause ?? error);
      }
    }
  } finally {
    bar.remove();
  }
  if (hash.digest('hex') !== file.sha256) {
    throw new WrongDigestError('The downloaded bytes do not have the SHA-256 that the server recorded.');
  }
}

async function targetOf(file: FileRecord, output = '.'): Promise<string> {
  const isFolder =
    output.endsWith('/') || output.endsWith(sep) || (await stat(output).catch(() => null))?.isDirectory();
  if (!isFolder) return output;
  // The name comes from the server, so it may choose no folder.
  const name = win32.basename(file.name);
  // Windows would take `10:30.txt` for a hidden stream of the file `10`, and `aux.txt` for a device.
  return join(output, process.platform === 'win32' ? new ZipNames().file(name) : name);
}

/** Writes beside the target and renames, so that the target is never a partial file. */
async function save(bytes: AsyncIterable<Uint8Array>, target: string, force = false): Promise<void> {
  const refuseToReplace = async (): Promise<void> => {
    if (force || !(await lstat(target).catch(() => null))) return;
    throw new OperatorError(
      `${printable(target)} exists. Pass --force to replace it, or --output for another name.`,
    );
  };
  await refuseToReplace();
  await mkdir(dirname(target), { recursive: true });
  const partial = join(dirname(target), `.stowage-${randomUUID()}.part`);
  try {
    await pipeline(bytes, createWriteStream(partial, { flags: 'wx' }));
    await refuseToReplace();
    await rename(partial, target);
  } finally {
    await rm(partial, { force: true });
  }
}

export function download(fileId: string, flags: DownloadFlags): Promise<void> {
  if (flags.output === '-' && flags.json)
    throw new OperatorError('--json and "--output -" both need standard output.');
  return withClient(async (client) => {
    const file = await client.stowage.getFile(fileId, { signal: client.signal });
    const bytes = checkedBytes(client, file);
    if (flags.output === '-') {
      if (process.stdout.isTTY)
        throw new OperatorError("A file's bytes could upset the terminal. Pipe or redirect them.");
      return pipeline(bytes, process.stdout, { end: false });
    }
    const savedAs = await targetOf(file, flags.output);
    // A device or a pipe, such as /dev/null, is written to and never replaced.
    if ((await stat(savedAs).catch(() => null))?.isFile() === false)
      await pipeline(bytes, createWriteStream(savedAs));
    else await save(bytes, savedAs, flags.force);
    client.bars.above(() => (flags.json ? printJson({ savedAs, file }) : printLine(`Saved ${savedAs}`)));
  });
}
