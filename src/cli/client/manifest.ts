/** An export's manifest: a line of JSON for each file, so that no number of files is too many to read or write. */
import { createReadStream, createWriteStream } from 'node:fs';
import { rename, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import * as z from 'zod';
import { errorCode, errorMessage, OperatorError } from '../../platform/failures.ts';
import type { Found } from './find-files.ts';

export const MANIFEST_NAME = 'manifest.jsonl';

const manifestEntry = z.looseObject({
  id: z.string().optional(),
  projectId: z.string().optional(),
  /** In the project: its folders and name. */
  path: z.string().min(1),
  /** Here, from the manifest's folder. It differs from `path` where names collide or a file system refuses one. */
  savedAs: z
    .string()
    .min(1)
    .refine(
      (path) => !/^[/\\]|:|(^|[/\\])\.\.([/\\]|$)/.test(path),
      "It must lie inside the manifest's folder",
    ),
  sha256: z.hash('sha256').toLowerCase(),
  isPublic: z.boolean().optional(),
  metadata: z.record(z.string(), z.string()).optional(),
});
export type ManifestEntry = z.output<typeof manifestEntry>;

function parseEntry(line: string, place: string): ManifestEntry {
  try {
    return manifestEntry.parse(JSON.parse(line));
  } catch (error) {
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    const fault = issue
      ? `${issue.path.join('.') || 'the line'}: ${issue.message}`
      : 'it is not JSON in UTF-8';
    throw new OperatorError(`${place} is not a line of a manifest (${fault}).`);
  }
}

export async function readManifest(path: string): Promise<ManifestEntry[]> {
  const entries: ManifestEntry[] = [];
  const input = createReadStream(path);
  let number = 0;
  try {
    for await (const line of createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY })) {
      number++;
      // Trimming also drops the byte order mark that an editor may have added.
      if (line.trim()) entries.push(parseEntry(line.trim(), `Line ${number} of ${path}`));
    }
  } catch (error) {
    if (error instanceof OperatorError) throw error;
    const cause = errorCode(error) === 'ENOENT' ? 'there is no such file' : errorMessage(error);
    throw new OperatorError(`Cannot read the manifest ${path}: ${cause}.`);
  } finally {
    input.destroy();
  }
  return entries;
}

/** Goes by way of `draft`, so that the manifest is always whole. */
export async function writeManifest(path: string, draft: string, entries: ManifestEntry[]): Promise<void> {
  function* lines(): Generator<string> {
    for (const entry of entries) yield `${JSON.stringify(entry)}\n`;
  }
  await pipeline(lines, createWriteStream(draft, { flush: true }));
  await rename(draft, path);
}

/** What `upload --manifest` sends. `given` is a manifest, or the folder of an export. */
export async function filesInManifest(given: string): Promise<Found[]> {
  const path = (await stat(given).catch(() => null))?.isDirectory() ? join(given, MANIFEST_NAME) : given;
  const files: Found[] = [];
  for (const entry of await readManifest(path)) {
    const source = join(dirname(path), entry.savedAs);
    const isThere = (await stat(source).catch(() => null))?.isFile();
    const problem = isThere
      ? undefined
      : 'It is in the manifest and not in the folder. Run the export again to finish it.';
    files.push({ source, filename: entry.path, exported: entry, problem });
  }
  return files;
}
