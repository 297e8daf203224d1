/** Which picked files a field takes, decided before any byte is sent. */
import type { PickedFile } from '../../../sdk/src/browser.ts';
import { ANY_EXTENSION, acceptedExtension } from '../../../src/contract/file-names.ts';
import { EXTRA_TYPES, fileTypeOf } from '../../../src/contract/file-types.ts';
import type { UploadField } from '../../../src/contract/intakes/parts.ts';
import { allowedExtensions, fieldAllows } from '../../../src/contract/intakes/rules.ts';
import type { IntakeMetadata } from '../../../src/contract/intakes/visitor.ts';
import { kindsOf, t, words } from '../language.ts';
import { type EarlierFiles, keptIn } from './earlier-files.ts';
import { type FileRow, isComing } from './file-rows.ts';

export interface Picked {
  field: UploadField;
  files: File[];
  /** The row whose own button opened the picker. */
  replacing?: string;
  /** The rejected file whose own button did. */
  rejectedId?: string;
}

/** The page's only check of a file's type. It takes what the server's `correctType` can mend. */
function typeFault(
  { name, file }: FileRow,
  field: UploadField,
  { extraExtensions }: IntakeMetadata,
): string | undefined {
  const extension = acceptedExtension(name, { extraExtensions, correctType: true, contentType: file?.type });
  if (extension !== undefined && fieldAllows(field, extension)) return undefined;
  const ending = /\.[^.\s]+$/.exec(name.trimEnd())?.[0].toLowerCase();
  if (!ending) return t('refused.noEnding');
  if (extension !== undefined || !fieldAllows(field, ending.slice(1)))
    return t('refused.kind', { kinds: kindsOf(field), ending });
  const common = fieldAllows(field, 'pdf') ? 'pdf' : allowedExtensions(field)[0];
  return t('refused.ending', { ending, format: common?.toUpperCase() ?? '' });
}

/** For the picker. Desktops filter by extension, and phones by media type. */
export function acceptOf(field: UploadField, { extraExtensions }: IntakeMetadata): string | undefined {
  if (field.allowedCategories.length === 0) return undefined;
  const extras = extraExtensions.includes(ANY_EXTENSION) ? Object.keys(EXTRA_TYPES) : extraExtensions;
  const extensions = [...allowedExtensions(field), ...extras.filter((extra) => fieldAllows(field, extra))];
  const kinds = extensions.flatMap((extension) => [`.${extension}`, fileTypeOf(extension).mime]);
  return [...new Set([...kinds, ...(fieldAllows(field, 'jpg') ? ['.jfif', '.jpe'] : [])])].join(',');
}

function sizeFault({ size }: FileRow, maxFileSize: number): string | undefined {
  if (size === 0) return t('refused.empty');
  if (size <= maxFileSize) return undefined;
  return t('refused.overLimit', { size: words.size(maxFileSize) });
}

export function faultOf(row: FileRow, field: UploadField, intake: IntakeMetadata): string | undefined {
  return typeFault(row, field, intake) ?? sizeFault(row, intake.maxFileSize);
}

/** An interrupted file keeps its place until it is picked again, replaced or removed. */
export function roomFault(
  picked: FileRow,
  field: UploadField,
  others: FileRow[],
  earlier: EarlierFiles,
): string | undefined {
  const kept = keptIn(earlier, field.id);
  if (kept.some(({ name, fingerprint }) => name === picked.name && fingerprint === picked.fingerprint))
    return t('file.duplicate');
  const holdsPlace = (row: FileRow): boolean =>
    // One that has not been read may yet turn out to be a duplicate.
    (isComing(row) || row.state === 'interrupted') && Boolean(row.fingerprint ?? row.uploadId);
  const taken = others.filter((row) => row.target === field.id && holdsPlace(row));
  if (kept.length + taken.length < field.maxFiles) return undefined;
  return t('refused.full', { count: field.maxFiles });
}

/** One file takes the place of the row that asked for it or, in a field for one, of the file that did not arrive. */
export function picksOf({ field, files, replacing }: Picked, rows: readonly FileRow[]): PickedFile<string>[] {
  const own = field.maxFiles === 1 ? rows.filter((row) => row.target === field.id) : [];
  const spare =
    own.find(({ state }) => state === 'interrupted') ?? own.find(({ state }) => state === 'refused');
  const replaces = files.length === 1 ? (replacing ?? spare?.id) : undefined;
  return files.map((file) => ({ file, target: field.id, replaces }));
}
