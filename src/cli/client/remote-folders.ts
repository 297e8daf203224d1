import type { FileRecord, ListedFolder, StowageManagement } from '../../../sdk/src/management.ts';
import { parsePath } from '../../contract/file-names.ts';

/** A file's folders and name. Its record's path is `projects/<id>/files/<id>/<folders>/<name>`. */
export function pathInProject(file: FileRecord): string {
  return file.path.split('/').slice(4).join('/');
}

/** One project's tree of folders on the server. Each folder is listed once. */
export class RemoteFolders {
  readonly #children = new Map<string | undefined, Promise<Map<string, ListedFolder>>>();
  readonly #list: (parentId?: string) => Promise<ListedFolder[]>;

  constructor(management: StowageManagement, projectId: string, signal: AbortSignal) {
    this.#list = (parentId) => management.folders.list({ projectId, parentId }, { signal }).all();
  }

  /** `root` for an empty path, and undefined if there is no such folder. */
  async idOf(path: string): Promise<string | undefined> {
    let id: string | undefined;
    for (const name of parsePath(path, 'folder')) {
      id = (await this.#childrenOf(id)).get(name.normalize())?.id;
      if (id === undefined) return undefined;
    }
    return id ?? 'root';
  }

  /** The ids of a folder and of all below it. */
  async *tree(id: string): AsyncGenerator<string> {
    yield id;
    for (const child of (await this.#childrenOf(id)).values()) {
      if (child.hasSubfolders) yield* this.tree(child.id);
      else yield child.id;
    }
  }

  #childrenOf(id: string | undefined): Promise<Map<string, ListedFolder>> {
    const children =
      this.#children.get(id) ??
      this.#list(id).then((folders) => new Map(folders.map((folder) => [folder.name.normalize(), folder])));
    this.#children.set(id, children);
    return children;
  }
}
