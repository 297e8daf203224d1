import type { FileRecord, StowageManagement } from '../../../sdk/src/management.ts';
import { parsePath } from '../../contract/file-names.ts';
import { RemoteFolders } from './remote-folders.ts';

interface Wanted {
  /** With its folders. */
  filename: string;
  sha256: string;
  metadata?: Record<string, string>;
}

function lastSegment(path: string): string {
  return (path.split(/[/\\]/).at(-1) ?? '').normalize();
}

/** For `--skip-existing`. Lists only the folders that files are bound for, each before the first of them is sent. */
export class ExistingFiles {
  readonly #folders: RemoteFolders;
  readonly #list: (folderId: string) => AsyncIterable<FileRecord>;
  readonly #contents = new Map<string, Promise<Map<string, FileRecord[]>>>();

  constructor(management: StowageManagement, projectId: string, signal: AbortSignal) {
    this.#folders = new RemoteFolders(management, projectId, signal);
    this.#list = (folderId) => management.files.list({ projectId, folderId }, { signal });
  }

  /** The id of a stored file with this path, content and metadata. Each is given once, so that twins both arrive. */
  async claim({ filename, sha256, metadata = {} }: Wanted): Promise<string | undefined> {
    const folder = parsePath(filename, 'filename').slice(0, -1).join('/').normalize();
    const contents = this.#contents.get(folder) ?? this.#byDigest(folder);
    this.#contents.set(folder, contents);
    const copies = (await contents).get(sha256) ?? [];
    const at = copies.findIndex(
      (file) =>
        // The name that it was sent under counts too, since its extension may have been corrected.
        [file.name, file.originalName].map(lastSegment).includes(lastSegment(filename)) &&
        Object.entries(metadata).every(([key, value]) => file.metadata?.[key] === value),
    );
    return at < 0 ? undefined : copies.splice(at, 1)[0]?.id;
  }

  async #byDigest(folder: string): Promise<Map<string, FileRecord[]>> {
    const files = new Map<string, FileRecord[]>();
    const folderId = await this.#folders.idOf(folder);
    if (folderId === undefined) return files;
    for await (const file of this.#list(folderId)) {
      const copies = files.get(file.sha256);
      if (copies) copies.push(file);
      else files.set(file.sha256, [file]);
    }
    return files;
  }
}
