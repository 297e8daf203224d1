import { invalid, notFound } from '../../contract/errors.ts';
import type { Variant } from '../../contract/schemas/files.ts';
import type { Services } from '../../platform/services.ts';
import type { StoredFile } from './file-queries.ts';
import type { Servable } from './serve-file.ts';

export function checkHasVariant(file: StoredFile, variant: Variant): void {
  if (variant !== 'original')
    throw invalid('variant', `A .${file.extension} file has no thumbnail. Ask for the original.`);
}

export async function variantOf(_services: Services, file: StoredFile, variant: Variant): Promise<Servable> {
  checkHasVariant(file, variant);
  if (file.blob_key === null) throw notFound('file');
  return { ...file, blob_key: file.blob_key };
}
