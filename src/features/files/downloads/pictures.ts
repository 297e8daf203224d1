/** Decides whether a download is the file itself or a picture made from it, and which. */
import QuickLru from 'quick-lru';
import { ApiError, invalid } from '../../../contract/errors.ts';
import { correctedName } from '../../../contract/file-names.ts';
import {
  type ImageParameters,
  imageQuery,
  isImage,
  mediaKindOf,
  PUBLIC_WIDTHS,
} from '../../../contract/images.ts';
import type { Variant } from '../../../contract/schemas/files.ts';
import { validate } from '../../../platform/http/validation.ts';
import type { Services } from '../../../platform/services.ts';
import {
  canDraw,
  changesNothing,
  copyRecipe,
  downloadRecipe,
  fillPreset,
  NoPictureError,
  type Recipe,
  thumbnailRecipe,
  withDerivative,
} from '../../media/index.ts';
import { getProject } from '../../projects/index.ts';
import type { FileContent } from '../library/file-queries.ts';
import { asOriginal } from '../library/lend-file.ts';
import type { Servable } from './serve-file.ts';

export interface Presentation {
  variant: Variant;
  download: boolean;
  image?: ImageParameters;
}

/** A site asks for the same few sizes again and again, and checking them is a twentieth of a download's work. */
const checked = new QuickLru<string, ImageParameters>({ maxSize: 500 });

export function readImageQuery(given: Record<string, unknown>): ImageParameters {
  const key = JSON.stringify(given);
  const known = checked.get(key);
  if (known) return known;
  const image = validate(imageQuery, given);
  checked.set(key, image);
  return image;
}

/** The error that says why a file has no picture, under the name of what was asked for. */
function noPicture({ variant }: Pick<Presentation, 'variant'>, cause: string): ApiError {
  if (variant === 'original') return invalid('fileId', `This file gives no picture. ${cause}`);
  return invalid('variant', `This file has no thumbnail. ${cause} Ask for the original.`);
}

/** Refuses at once what no decoder need be asked about. */
export function checkCanPresent(services: Services, { extension }: FileContent, wanted: Presentation): void {
  if (wanted.variant === 'original' && wanted.image === undefined) return;
  if (wanted.variant !== 'original' && wanted.image)
    throw invalid('variant', 'Give either a thumbnail variant or image parameters, not both.');
  if (canDraw(services, extension)) return;
  throw noPicture(
    wanted,
    mediaKindOf(extension) === 'video'
      ? "A video's poster needs ffmpeg, and this server's STOWAGE_FFMPEG is not set."
      : `None can be made of a .${extension} file.`,
  );
}

export async function withoutPreset(
  { db }: Services,
  file: FileContent,
  image: ImageParameters,
): Promise<ImageParameters> {
  if (image.preset === undefined) return image;
  const project = await getProject(db, { workspaceId: file.workspace_id }, file.project_id);
  return fillPreset(image, project.imagePresets);
}

/** Other files' URLs may carry these names for reasons of their own, as in `report.pdf?page=2`. */
function asksForPicture(services: Services, { extension }: FileContent, given: object): boolean {
  if (isImage(extension)) return true;
  return canDraw(services, extension) && ['width', 'height', 'preset'].some((name) => name in given);
}

/** What image parameters without a signature are given. Only a public URL grants any. */
export function unsignedImage(
  services: Services,
  file: FileContent,
  given: Record<string, unknown> | undefined,
  { isPublicUrl }: { isPublicUrl: boolean },
): ImageParameters | undefined {
  if (given === undefined || !asksForPicture(services, file, given)) return undefined;
  const names = Object.keys(given).join(', ');
  if (!isPublicUrl || (names !== 'width' && names !== 'preset')) {
    const unsigned = isPublicUrl ? ' Without one, a public URL takes a preset, or a width alone.' : '';
    throw new ApiError(
      'FORBIDDEN',
      `This transform (${names}) needs a signature: give the parameters to GET /files/:fileId/access.${unsigned}`,
    );
  }
  const { width, preset } = readImageQuery(given);
  if (width === undefined) return { preset };
  return { width: PUBLIC_WIDTHS.find((allowed) => allowed >= width) ?? PUBLIC_WIDTHS.at(-1) };
}

/** Undefined for the file itself. With `strips`, a raster image is never that. */
export async function recipeOf(
  services: Services,
  file: FileContent,
  wanted: Presentation,
  { accept, strips }: { accept?: string; strips?: boolean } = {},
): Promise<Recipe | undefined> {
  checkCanPresent(services, file, wanted);
  if (wanted.variant !== 'original') return thumbnailRecipe(wanted.variant);
  if (wanted.image) return downloadRecipe(await withoutPreset(services, file, wanted.image), accept);
  if (!strips) return undefined;
  if (file.extension === 'dng') {
    const message =
      'The project serves public images without metadata, which cannot be removed from a raw photo. Ask for a signed URL.';
    throw new ApiError('FORBIDDEN', message);
  }
  const copy = copyRecipe({});
  return mediaKindOf(file.extension) === 'raster' && !changesNothing(copy, file.extension) ? copy : undefined;
}

/** Gives `use` the picture, which is made now if the cache lacks it. */
export async function withPicture(
  services: Services,
  file: FileContent,
  { recipe, variant }: { recipe: Recipe; variant: Variant },
  use: (picture: Servable) => Promise<void>,
): Promise<void> {
  try {
    await withDerivative(
      services,
      asOriginal(services, file),
      recipe,
      ({ extension, blob_key, size_bytes, sha256 }) =>
        use({
          name: correctedName(file.name, extension),
          extension,
          blob_key,
          size_bytes,
          sha256,
          isPopular: true,
        }),
    );
  } catch (error) {
    throw error instanceof NoPictureError ? noPicture({ variant }, error.message) : error;
  }
}
