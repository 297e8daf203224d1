import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { acceptedExtension, type NameRules } from '../../contract/file-names.ts';
import { errorCode, errorMessage } from '../../platform/failures.ts';
import type { ManifestEntry } from './manifest.ts';

const SYSTEM_LITTER = /^(\.DS_Store|Thumbs\.db|desktop\.ini)$/i;

export interface FindFlags extends NameRules {
  hidden?: boolean;
  skipUnsupported?: boolean;
}

export interface Found {
  /** The path here, or the URL. */
  source: string;
  /** The name to store it under, with its folders. */
  filename: string;
  /** Set when the server is to fetch it. Its `filename` is then empty. */
  url?: string;
  /** What a manifest says of it. */
  exported?: ManifestEntry;
  /** Why it is left out on purpose. */
  skipped?: string;
  /** Why it cannot be read. */
  problem?: string;
}

function reasonToSkip(name: string, size: number, flags: FindFlags): string | undefined {
  if (!flags.skipUnsupported) return undefined;
  if (acceptedExtension(basename(name), flags) === undefined) return 'unsupported type';
  return size === 0 ? 'empty' : undefined;
}

async function* walk(found: Found, flags: FindFlags, parents: string[]): AsyncGenerator<Found> {
  const { source, filename } = found;
  try {
    const info = await stat(source);
    if (!info.isDirectory()) {
      if (!info.isFile())
        yield { ...found, problem: 'It is not a regular file. Pipe it to "stowage upload - --name NAME".' };
      else
        yield {
          ...found,
          skipped: parents.length > 0 ? reasonToSkip(filename, info.size, flags) : undefined,
        };
      return;
    }
    const real = await realpath(source);
    if (parents.includes(real)) return yield { ...found, skipped: 'a link to a folder that holds it' };
    for (const name of (await readdir(source)).sort()) {
      if (SYSTEM_LITTER.test(name)) continue;
      const child = { source: join(source, name), filename: `${filename}/${name}` };
      // A folder's .env and .git are rarely meant to leave the machine.
      if (name.startsWith('.') && !flags.hidden)
        yield { ...child, skipped: 'hidden; pass --hidden to take it' };
      else yield* walk(child, flags, [...parents, real]);
    }
  } catch (error) {
    yield {
      ...found,
      problem: errorCode(error) === 'ENOENT' ? 'No such file or folder.' : errorMessage(error),
    };
  }
}

/** Every file at or under the paths. A folder's own name starts the names of its files. */
export async function findFiles(paths: string[], flags: FindFlags): Promise<Found[]> {
  const files: Found[] = [];
  for (const source of paths) {
    if (source === '-') files.push({ source, filename: '' });
    else if (/^https?:\/\//i.test(source)) files.push({ source, url: source, filename: '' });
    else
      for await (const file of walk({ source, filename: basename(resolve(source)) }, flags, []))
        files.push(file);
  }
  return files;
}
