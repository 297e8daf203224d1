/** What a person chose or dropped. Paths are relative to the folder that it goes into. */
export interface Picked {
  files: { file: File; path: string }[];
  emptyFolders: string[];
  /** What the browser was not allowed to read. */
  unreadable: string[];
}

/** What an operating system leaves in folders, and nobody means to upload. */
const CLUTTER = /\/(\.DS_Store|Thumbs\.db|desktop\.ini|\._[^/]*)$/i;

export function holdsFiles(transfer: DataTransfer | null): boolean {
  return transfer?.types.includes('Files') ?? false;
}

export function fromInput(list: Iterable<File> | null | undefined): Picked {
  const files = [...(list ?? [])].map((file) => ({ file, path: file.webkitRelativePath || file.name }));
  return { files: files.filter(({ path }) => !CLUTTER.test(path)), emptyFolders: [], unreadable: [] };
}

/** Call it during the event: a drop's items are gone afterwards. */
export async function fromDrop(transfer: DataTransfer): Promise<Picked> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return fromInput(transfer.files);
  const picked: Picked = { files: [], emptyFolders: [], unreadable: [] };
  for (const entry of entries) await collect(entry, picked);
  return picked;
}

async function collect(entry: FileSystemEntry, picked: Picked): Promise<void> {
  const path = entry.fullPath.slice(1);
  try {
    if (entry.isDirectory) {
      const children = await readAll((entry as FileSystemDirectoryEntry).createReader());
      if (children.length === 0) picked.emptyFolders.push(path);
      for (const child of children) await collect(child, picked);
    } else if (!CLUTTER.test(path)) {
      const file = await new Promise<File>((resolve, reject) =>
        (entry as FileSystemFileEntry).file(resolve, reject),
      );
      picked.files.push({ file, path });
    }
  } catch {
    picked.unreadable.push(path);
  }
}

/** A reader gives at most a hundred entries a call. */
async function readAll(reader: FileSystemDirectoryReader): Promise<FileSystemEntry[]> {
  const all: FileSystemEntry[] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (some.length === 0) return all;
    all.push(...some);
  }
}
