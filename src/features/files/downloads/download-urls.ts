import { ApiError } from '../../../contract/errors.ts';
import type { Access, AccessQuery, Variant } from '../../../contract/schemas/files.ts';
import type { Services } from '../../../platform/services.ts';

const PURPOSE = 'download-url';

export interface Presentation {
  variant: Variant;
  download: boolean;
}

export const AS_STORED: Presentation = { variant: 'original', download: false };

function queryOf({ variant, download }: Presentation): string[] {
  return [...(variant === 'original' ? [] : [`variant=${variant}`]), ...(download ? ['download=true'] : [])];
}

function signedText(
  fileId: string,
  expires: string,
  variant: string,
  download: string,
  epoch: unknown,
): string {
  return [fileId, expires, variant, download, ...(epoch ? [epoch] : [])].join('\n');
}

export function publicUrl({ settings }: Services, fileId: string, presentation = AS_STORED): string {
  const query = queryOf(presentation).join('&');
  return `${settings.cdnUrl}/v1/public/${fileId}${query && `?${query}`}`;
}

/** Made of the id alone, so that it outlasts a rename or a move. */
export function signedUrl(
  { settings, signer, clock }: Services,
  { id: fileId, url_epoch: epoch }: { id: string; url_epoch: number },
  seconds: number,
  presentation = AS_STORED,
): { url: string; expiresAt: number } {
  const expires = Math.floor(clock.now() / 1000) + seconds;
  const { variant, download } = presentation;
  const signature = signer.sign(
    PURPOSE,
    signedText(fileId, String(expires), variant, String(download), epoch),
  );
  const query = [
    ...queryOf(presentation),
    ...(epoch ? [`epoch=${epoch}`] : []),
    `expires=${expires}`,
    `signature=${signature}`,
  ].join('&');
  return { url: `${settings.cdnUrl}/v1/files/${fileId}?${query}`, expiresAt: expires * 1000 };
}

/** Refuses a URL that we did not sign or that has lapsed. */
export function checkSignature(
  { signer, clock }: Services,
  purpose: string,
  text: string,
  { expires, signature }: Record<string, unknown>,
): void {
  if (typeof signature !== 'string' || !signer.verify(purpose, text, signature)) {
    throw new ApiError(
      'FORBIDDEN',
      'The signature of this URL is missing or wrong. Use the URL exactly as it was given.',
    );
  }
  if (Number(expires) * 1000 <= clock.now())
    throw new ApiError('EXPIRED', 'This download URL has expired. Ask for a new one.');
}

/** Refuses a URL from before its project's URLs were last revoked. Its `epoch` must be among what was signed. */
export function checkNotRevoked({ epoch = 0 }: Record<string, unknown>, present: number): void {
  if (!(Number(epoch) >= present))
    throw new ApiError(
      'EXPIRED',
      "This download URL was revoked with the rest of its project's. Ask for a new one.",
    );
}

/** What a signed URL grants. */
export function verifySignedUrl(
  services: Services,
  fileId: string,
  query: Record<string, unknown>,
): Presentation {
  const { expires, variant = 'original', download = 'false' } = query;
  const text = signedText(fileId, String(expires), String(variant), String(download), query.epoch);
  checkSignature(services, PURPOSE, text, query);
  return {
    variant: String(variant) as Variant,
    download: String(download) === 'true',
  };
}

export function accessTo(
  services: Services,
  file: { id: string; is_public: number; url_epoch: number },
  query: AccessQuery,
): Access {
  const presentation = { variant: query.variant, download: query.download === 'true' };
  if (file.is_public) {
    return {
      url: publicUrl(services, file.id, presentation),
      accessType: 'cdn_public',
      expiresIn: null,
      ...presentation,
    };
  }
  const { url } = signedUrl(services, file, query.expiresIn, presentation);
  return { url, accessType: 'cdn', expiresIn: query.expiresIn, ...presentation };
}
