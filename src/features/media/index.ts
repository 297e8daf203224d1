import { HOUR } from '../../platform/clock.ts';
import type { Feature } from '../../platform/feature.ts';
import { REFUSAL_KEPT_MS } from './derivatives.ts';
import { EVICT_DERIVATIVES, evictDerivatives } from './eviction.ts';

export { analyze, canDraw, hasLocation } from './analyze.ts';
export { NoPictureError } from './decoder/protocol.ts';
export { dropDerivatives, type Original, withDerivative } from './derivatives.ts';
export { makePicture, type StoredPicture } from './make-picture.ts';
export type { Source } from './pool/decode.ts';
export {
  changesNothing,
  copyRecipe,
  downloadRecipe,
  fillPreset,
  type Recipe,
  thumbnailRecipe,
} from './recipes.ts';

export const media: Feature = {
  work(services) {
    const { queue, db, clock } = services;
    queue.work(EVICT_DERIVATIVES, () => evictDerivatives(services));
    queue.schedule({
      name: 'prune-derivatives',
      everyMs: HOUR,
      async run() {
        await db.query
          .deleteFrom('derivatives')
          .where('size_bytes', '=', 0)
          .where('used_at', '<', clock.now() - REFUSAL_KEPT_MS)
          .execute();
        await evictDerivatives(services);
      },
    });
  },
};
