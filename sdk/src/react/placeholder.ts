// The build bundles this package into the file, so that the SDK needs nothing installed beside it.
import { thumbHashToDataURL } from 'thumbhash';

/** A blurred picture as a data URL, or nothing for a hash that cannot be read. */
export function placeholderOf(thumbhash: string): string | undefined {
  try {
    return thumbHashToDataURL(Uint8Array.from(atob(thumbhash), (byte) => byte.charCodeAt(0)));
  } catch {
    return undefined;
  }
}
