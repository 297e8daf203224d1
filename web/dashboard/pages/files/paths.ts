import type { FileRecord } from '../../../../src/contract/schemas/files.ts';

/** A record's path is `projects/<id>/files/<id>/<folders>/<name>`. */
export function folderPathOf(file: Pick<FileRecord, 'path'>): string {
  return file.path.split('/').slice(4, -1).join('/');
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function joinPath(...parts: string[]): string {
  return parts.filter(Boolean).join('/');
}

/** Spaces round a typed name cannot be seen, and would make a twin of the folder without them. */
export function tidyPath(typed: string): string {
  return joinPath(...typed.split(/[/\\]/).map((name) => name.trim()));
}
