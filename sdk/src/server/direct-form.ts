import { declaredTypeOf } from '../content-type.ts';
import type { FileOptions } from './options.ts';
import { blobOf, type FileInput, nameOf } from './source.ts';

export type DirectFile = FileInput | { data: FileInput; filename: string };

/** The multipart body of a direct upload, and the size of the files in it. */
export async function directForm(
  files: DirectFile[],
  fields: FileOptions & { projectId: string },
): Promise<{ form: FormData; size: number }> {
  const form = new FormData();
  let size = 0;
  form.set('projectId', fields.projectId);
  if (fields.isPublic) form.set('isPublic', 'true');
  if (fields.correctType) form.set('correctType', 'true');
  if (fields.analyze) form.set('analyze', 'true');
  if (fields.transform) form.set('transform', JSON.stringify(fields.transform));
  if (fields.metadata) form.set('metadata', JSON.stringify(fields.metadata));
  for (const file of files) {
    const { data, filename } =
      typeof file === 'object' && 'data' in file ? file : { data: file, filename: nameOf(file) };
    const blob = await blobOf(data);
    size += blob.size;
    // A part's own name has its quotes escaped; this field keeps them.
    if (files.length === 1) form.set('filename', filename);
    form.append('file', new Blob([blob], { type: declaredTypeOf(filename, data) }), filename);
  }
  return { form, size };
}
