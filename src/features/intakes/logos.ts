import type { FastifyReply } from 'fastify';
import { invalid, notFound } from '../../contract/errors.ts';
import { MAX_LOGO_BYTES } from '../../contract/intakes/rules.ts';
import { checkContent, SAMPLE_BYTES } from '../../platform/content-check/index.ts';
import type { Executor, Transaction } from '../../platform/database/database.ts';
import type { IntakeLogoRow } from '../../platform/database/tables/intakes.ts';
import { sha256Hex } from '../../platform/ids.ts';

export type Logo = Omit<IntakeLogoRow, 'intake_id'>;

const FIELD = 'branding.logo';
const FORMATS = ['png', 'jpeg', 'webp', 'gif'] as const;

/** Only raster images pass, by their bytes: a logo is served from the origin that holds the dashboard's cookie. */
export async function readLogo(dataUrl: string): Promise<Logo> {
  const encoded = /^data:[\w/+.-]*;base64,([\w+/=-]+)$/.exec(dataUrl)?.[1];
  if (encoded === undefined)
    throw invalid(FIELD, 'Send the logo as a base64 data URL: "data:image/png;base64,…".');
  const bytes = Buffer.from(encoded, 'base64');
  if (bytes.length > MAX_LOGO_BYTES) {
    throw invalid(FIELD, `A logo may take at most ${MAX_LOGO_BYTES / 1024} kB. Choose a smaller image.`);
  }
  const sample = {
    head: bytes.subarray(0, SAMPLE_BYTES),
    tail: bytes.subarray(-SAMPLE_BYTES),
    size: bytes.length,
  };
  for (const format of FORMATS) {
    const fault = await checkContent(sample, format);
    if (fault === undefined) return { content_type: `image/${format}`, base64: bytes.toString('base64') };
  }
  throw invalid(FIELD, 'The logo is not a PNG, JPEG, WebP or GIF image. Convert it to one of those.');
}

export function logoDigest(logo: Logo | null): string | null {
  return logo && sha256Hex(logo.base64).slice(0, 16);
}

export function findLogo(db: Executor, intakeId: string): Promise<Logo | undefined> {
  const logos = db.query.selectFrom('intake_logos').select(['content_type', 'base64']);
  return logos.where('intake_id', '=', intakeId).executeTakeFirst();
}

export async function replaceLogo(tx: Transaction, intakeId: string, logo: Logo | null): Promise<void> {
  await tx.query.deleteFrom('intake_logos').where('intake_id', '=', intakeId).execute();
  if (logo)
    await tx.query
      .insertInto('intake_logos')
      .values({ intake_id: intakeId, ...logo })
      .execute();
}

export async function sendLogo(db: Executor, reply: FastifyReply, intakeId: string): Promise<FastifyReply> {
  const logo = await findLogo(db, intakeId);
  if (logo === undefined) throw notFound('logo');
  return reply
    .type(logo.content_type)
    .headers({
      'cache-control': 'private, max-age=3600',
      'content-security-policy': "default-src 'none'; sandbox",
    })
    .send(Buffer.from(logo.base64, 'base64'));
}
