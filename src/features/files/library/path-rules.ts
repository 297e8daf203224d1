import { invalid } from '../../../contract/errors.ts';
import { parsePath } from '../../../contract/file-names.ts';

/** The new name of a file or folder, which is one segment of a path. */
export function parseName(sent: string): string {
  if (/[/\\]/.test(sent))
    throw invalid('name', 'A name may not hold "/" or "\\". Move it to change its folder.');
  const [name] = parsePath(sent, 'name');
  if (!name?.trim()) throw invalid('name', 'Give it a name.');
  return name;
}

export function joinPath(folderPath: string | null | undefined, name: string): string {
  return folderPath ? `${folderPath}/${name}` : name;
}
