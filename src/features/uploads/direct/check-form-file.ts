import { invalid } from '../../../contract/errors.ts';
import { parseFileName } from '../../../contract/file-names.ts';
import { bareMediaType, FILE_TYPES, GENERIC_TYPE } from '../../../contract/file-types.ts';
import type { DirectFields } from '../../../contract/schemas/uploads.ts';
import { charsetOf, checkContent } from '../../../platform/content-check/index.ts';
import { isStorableText } from '../../../platform/http/json-body.ts';
import type { Digested } from '../../../platform/spool/digest.ts';
import { type DeclaredUpload, declareUpload, type Uploader } from '../declare-upload.ts';
import type { FormFile } from './read-form.ts';

const MAX_TYPE_LENGTH = 255;

export type CheckedFormFile = DeclaredUpload & Digested & { charset: string | null };

/** Everything that can be judged of one file of a form without the database: name, type, size and content. */
export async function checkFormFile(
  uploader: Uploader,
  fields: DirectFields,
  file: FormFile,
): Promise<CheckedFormFile> {
  const filename = fields.filename ?? file.filename ?? '';
  const { extension } = parseFileName(filename);
  const sentType = file.contentType ?? GENERIC_TYPE;
  if (sentType.length > MAX_TYPE_LENGTH || !isStorableText(sentType)) {
    throw invalid('contentType', `The Content-Type of "${filename}" is not a media type.`);
  }
  // Tools such as curl declare the generic type for whatever they do not know.
  const contentType = bareMediaType(sentType) === GENERIC_TYPE ? FILE_TYPES[extension].mime : sentType;
  const upload = declareUpload(uploader, { ...fields, filename, contentType, size: file.meter.size });
  if (upload.size === 0)
    throw invalid('file', `"${upload.name.name}" is empty. An empty file cannot be uploaded.`);

  const { sample } = file.meter;
  const fault = await checkContent(sample, extension);
  if (fault !== undefined) throw invalid('file', fault);
  return { ...upload, ...file.spooled.digested, charset: charsetOf(sample, extension) };
}
