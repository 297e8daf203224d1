import { ApiError } from '../../../contract/errors.ts';
import { IMAGE_PARAMETER_NAMES, type ImageParameters } from '../../../contract/images.ts';
import type { Variant } from '../../../contract/schemas/files.ts';
import type { Services } from '../../../platform/services.ts';
import { type Presentation, readImageQuery } from './pictures.ts';

const PURPOSE = 'download-url';
const PUBLIC_PURPOSE = 'public-picture';

const AS_STORED: Presentation = { variant: 'original', download: false };

type Query = Record<string, unknown>;

/** What a URL grants, and the image parameters in it that no signature covers. */
export type Grant = Presentation & { unsigned?: Query };

/** The image parameters among others, always in one order. Undefined if there are none. */
export function imagePartOf<All extends Partial<Record<keyof ImageParameters, unknown>>>(
  all: All,
): Pick<All, keyof ImageParameters> | undefined {
  const names = IMAGE_PARAMETER_NAMES.filter((name) => all[name] !== undefined);
  if (names.length === 0) return undefined;
  return Object.fromEntries(names.map((name) => [name, all[name]])) as Pick<All, keyof ImageParameters>;
}

function pairsOf(image: object = {}): string[] {
  return Object.entries(image).map(([name, value]) => `${name}=${encodeURIComponent(String(value))}`);
}

function queryOf({ variant, download, image }: Presentation): string[] {
  return [
    ...(variant === 'original' ? [] : [`variant=${variant}`]),
    ...pairsOf(image),
    ...(download ? ['download=true'] : []),
  ];
}

/** Each part is escaped, so that none can pose as an image parameter. */
function signedText(fileId: string, parts: unknown[], image: object | undefined): string {
  const escaped = parts.filter((part) => part !== undefined).map((part) => encodeURIComponent(String(part)));
  return [fileId, ...escaped, ...pairsOf(image)].join('\n');
}

function isSigned({ signer }: Services, purpose: string, text: string, { signature }: Query): boolean {
  return typeof signature === 'string' && signer.verify(purpose, text, signature);
}

/** It never expires, and ends when the file is no longer public or, if signed, when the secret is retired. */
export function publicUrl({ settings, signer }: Services, fileId: string, presentation = AS_STORED): string {
  const { image } = presentation;
  const pairs = queryOf(presentation);
  if (image && image.preset === undefined)
    pairs.push(`signature=${signer.sign(PUBLIC_PURPOSE, signedText(fileId, [], image))}`);
  return `${settings.cdnUrl}/v1/public/${fileId}${pairs.length > 0 ? `?${pairs.join('&')}` : ''}`;
}

export function readPublicUrl(services: Services, fileId: string, query: Query): Grant {
  const asked = { variant: query.variant as Variant, download: query.download === 'true' };
  const given = imagePartOf(query);
  return given && isSigned(services, PUBLIC_PURPOSE, signedText(fileId, [], given), query)
    ? { image: readImageQuery(given), ...asked }
    : { unsigned: given, ...asked };
}

/** Made of the id alone, so that it outlasts a rename or a move. */
export function signedUrl(
  { settings, signer, clock }: Services,
  { id: fileId, url_epoch: epoch }: { id: string; url_epoch: number },
  seconds: number,
  presentation = AS_STORED,
): { url: string; expiresAt: number } {
  const expires = Math.floor(clock.now() / 1000) + seconds;
  const { variant, download, image } = presentation;
  const signature = signer.sign(
    PURPOSE,
    signedText(fileId, [expires, variant, download, epoch || undefined], image),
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
export function checkSignature(services: Services, purpose: string, text: string, query: Query): void {
  if (!isSigned(services, purpose, text, query)) {
    throw new ApiError(
      'FORBIDDEN',
      'The signature of this URL is missing or wrong. Use the URL exactly as it was given.',
    );
  }
  checkNotLapsed(services, query);
}

function checkNotLapsed({ clock }: Services, { expires }: Query): void {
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

export function verifySignedUrl(services: Services, fileId: string, query: Query): Grant {
  const { expires, variant = 'original', download = 'false' } = query;
  const asked = { variant: String(variant) as Variant, download: String(download) === 'true' };
  const textWith = (image?: Query): string =>
    signedText(fileId, [String(expires), variant, download, query.epoch], image);
  const given = imagePartOf(query);
  if (given && isSigned(services, PURPOSE, textWith(given), query)) {
    checkNotLapsed(services, query);
    return { image: readImageQuery(given), ...asked };
  }
  // Parameters may have been added to a URL that was signed without any.
  checkSignature(services, PURPOSE, textWith(), query);
  return { unsigned: given, ...asked };
}
