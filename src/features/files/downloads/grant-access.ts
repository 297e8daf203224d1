import type { Access, AccessQuery } from '../../../contract/schemas/files.ts';
import type { Services } from '../../../platform/services.ts';
import { thumbnailRecipe } from '../../media/index.ts';
import type { FoundFile } from '../library/file-queries.ts';
import { imagePartOf, publicUrl, signedUrl } from './download-urls.ts';
import { checkCanPresent, withoutPreset, withPicture } from './pictures.ts';

/**
 * A thumbnail is made now, so that a file without one is refused here. Any other picture waits for its download, whose
 * `Accept` header may choose the format.
 */
export async function accessTo(services: Services, file: FoundFile, query: AccessQuery): Promise<Access> {
  const { variant, expiresIn } = query;
  const download = query.download === 'true';
  const asked = imagePartOf(query);
  checkCanPresent(services, file, { variant, download, image: asked });
  if (variant !== 'original')
    await withPicture(services, file, { recipe: thumbnailRecipe(variant), variant }, async () => {});
  // With a format, even a preset that sets nothing asks for a picture.
  const image = asked && (await withoutPreset(services, file, asked));
  const presentation = {
    variant,
    download,
    image: image && (imagePartOf(image) ?? { format: 'auto' as const }),
  };

  if (!file.is_public || query.signed === 'true') {
    const { url } = signedUrl(services, file, expiresIn, presentation);
    return { url, accessType: 'cdn', expiresIn, variant, download };
  }
  // A preset alone stays a name, so that the URL follows later changes to it.
  const isPresetAlone = Object.keys(asked ?? {}).join() === 'preset';
  const url = publicUrl(services, file.id, isPresetAlone ? { ...presentation, image: asked } : presentation);
  return { url, accessType: 'cdn_public', expiresIn: null, variant, download };
}
