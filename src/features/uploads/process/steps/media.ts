/** The steps that decode a file. They come after the scan, so no decoder meets bytes that a scanner would refuse. */
import { exactBytes } from '../../../../contract/byte-sizes.ts';
import { fileTypeOf } from '../../../../contract/file-types.ts';
import { fromJson, toJson } from '../../../../platform/database/codec.ts';
import * as media from '../../../media/index.ts';
import { getWorkspace } from '../../../workspaces/index.ts';
import type { Step, Upload } from '../step.ts';

function sourceOf(upload: Upload): media.Source {
  const { workspace_id: workspaceId, extension, size_bytes: size } = upload.whole;
  return { workspaceId, extension, size, localPath: () => upload.localPath(), isPatient: true };
}

/** Puts the picture that the upload asked for in its place. */
export const transform: Step = async (services, upload) => {
  const { transform: asked, extension, workspace_id: workspaceId } = upload.whole;
  const recipe = asked && media.copyRecipe(fromJson(asked));
  if (!recipe || media.changesNothing(recipe, extension)) return undefined;
  try {
    const picture = await media.makePicture(services, sourceOf(upload), recipe);
    // `a.jpeg` keeps its spelling.
    const isSameType = fileTypeOf(picture.extension).mime === fileTypeOf(extension).mime;
    await upload.replaceWith(isSameType ? { ...picture, extension } : picture);
  } catch (error) {
    if (!(error instanceof media.NoPictureError)) throw error;
    return { kind: 'content_mismatch', sentence: `The image cannot be transformed. ${error.message}` };
  }
  const { maxFileSize } = (await getWorkspace(services.db, workspaceId)).limits;
  if (upload.whole.size_bytes <= maxFileSize) return undefined;
  return {
    kind: 'storage_error',
    sentence: `The transformed image has ${exactBytes(upload.whole.size_bytes)}, and the size limit is ${exactBytes(maxFileSize)}. Ask for a smaller width or another format.`,
  };
};

export const analyze: Step = async (services, upload) => {
  if (upload.whole.wants_info)
    upload.facts.info = toJson((await media.analyze(services, sourceOf(upload))).info);
  return undefined;
};
