/** What becomes of the files that a visitor picks, decided before any byte is sent. */
import { randomKey } from '../../../sdk/src/retry.ts';
import { extensionOf } from '../../../src/contract/file-types.ts';
import type { UploadField } from '../../../src/contract/intakes/parts.ts';
import { describeCategories, fieldAllowsName } from '../../../src/contract/intakes/rules.ts';
import { formatBytes, plural } from '../../ui/format.ts';
import { type FileRow, holdsSlot, isReplaceable } from './file-rows.ts';

export interface Picked {
  field: UploadField;
  files: File[];
  /** The row whose own button opened the picker. */
  replacing?: string;
}

function faultOf({ name, size }: File, field: UploadField, maxFileSize: number): string | undefined {
  if (!fieldAllowsName(field, name)) {
    const ending = /\.[^.\s]+$/.exec(name)?.[0].toLowerCase();
    if (!ending) return 'This is a folder, or a file whose name has no ending such as .pdf. Choose another.';
    return field.allowedCategories.length > 0 || extensionOf(name)
      ? `Only ${describeCategories(field)} go here, not ${ending} files.`
      : `${ending} files cannot be sent. Save it in a common format, such as PDF.`;
  }
  if (size === 0) return 'This file is empty. If it is in cloud storage, download it first.';
  if (size > maxFileSize)
    return `This file is over the limit of ${formatBytes(maxFileSize)}. Send a smaller one.`;
  return undefined;
}

/** The rows after a pick. A file that replaces a row takes its place, its key and its upload. */
export function withPicked(
  rows: FileRow[],
  { field, files, replacing }: Picked,
  maxFileSize: number,
): FileRow[] {
  let next = rows.filter((row) => row.fieldId !== field.id || row.state !== 'refused');
  const isSame = (row: FileRow, file: File): boolean => row.name === file.name && row.size === file.size;
  for (const file of files) {
    const own = next.filter((row) => row.fieldId === field.id);
    const taken = own.filter(holdsSlot).length;
    const spare = own.filter(isReplaceable);
    const fault =
      faultOf(file, field, maxFileSize) ??
      (taken >= field.maxFiles
        ? `Only ${plural(field.maxFiles, 'file')} can go here. Remove one to make room.`
        : undefined);
    const { name, size } = file;
    const row = { key: randomKey(), fieldId: field.id, fieldLabel: field.label, name, size, loaded: 0 };
    if (fault) {
      next = [...next, { ...row, state: 'refused', message: fault }];
      continue;
    }
    const unclaimed = spare.filter((old) => !files.some((other) => isSame(old, other)));
    const replaced =
      spare.find((old) => isSame(old, file)) ??
      spare.find((old) => old.key === replacing) ??
      (taken + spare.length >= field.maxFiles ? (unclaimed[0] ?? spare[0]) : undefined);
    const queued: FileRow = { ...row, state: 'queued', file };
    next = replaced
      ? next.map((old) => (old === replaced ? { ...queued, key: old.key, fileId: old.fileId } : old))
      : [...next, queued];
  }
  return next;
}
