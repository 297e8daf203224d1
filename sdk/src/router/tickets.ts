/** A ticket proves whose an upload is, so the router need not remember. AES-GCM both signs it and hides its metadata. */
import type { Metadata } from '../types.ts';
import { UploadError } from './errors.ts';

/** As long as the browser's queue remembers an upload. */
const LIFE_MS = 48 * 3_600_000;
const NONCE_BYTES = 12;

export interface Ticket {
  uploadId: string;
  metadata: Metadata;
}

const utf8 = (text: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(text);

function toBase64Url(bytes: Iterable<number>): string {
  return btoa(String.fromCharCode(...bytes))
    .replaceAll('+', '-')
    .replaceAll('/', '_')
    .replaceAll('=', '');
}

function fromBase64Url(text: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(text.replaceAll('-', '+').replaceAll('_', '/')), (byte) => byte.charCodeAt(0));
}

export async function digestOf(value: unknown): Promise<string> {
  return toBase64Url(new Uint8Array(await crypto.subtle.digest('SHA-256', utf8(JSON.stringify(value)))));
}

/** Each route has its own key, so its tickets open nowhere else. */
async function keyOf(secret: string, route: string): Promise<CryptoKey> {
  const material = await crypto.subtle.importKey('raw', utf8(secret), 'HKDF', false, ['deriveKey']);
  const from = { name: 'HKDF', hash: 'SHA-256', salt: utf8('stowage upload ticket'), info: utf8(route) };
  return crypto.subtle.deriveKey(from, material, { name: 'AES-GCM', length: 256 }, false, [
    'encrypt',
    'decrypt',
  ]);
}

export async function sealTicket(secret: string, route: string, ticket: Ticket): Promise<string> {
  const iv = crypto.getRandomValues(new Uint8Array(NONCE_BYTES));
  const plain = utf8(JSON.stringify({ ...ticket, expiresAt: Date.now() + LIFE_MS }));
  const sealed = await crypto.subtle.encrypt({ name: 'AES-GCM', iv }, await keyOf(secret, route), plain);
  return toBase64Url([...iv, ...new Uint8Array(sealed)]);
}

export async function openTicket(secret: string, route: string, text: unknown): Promise<Ticket> {
  const key = await keyOf(secret, route);
  try {
    const bytes = fromBase64Url(text as string);
    const iv = bytes.subarray(0, NONCE_BYTES);
    const plain = await crypto.subtle.decrypt({ name: 'AES-GCM', iv }, key, bytes.subarray(NONCE_BYTES));
    const { expiresAt, ...ticket } = JSON.parse(new TextDecoder().decode(plain));
    if (Date.now() < expiresAt) return ticket;
  } catch {
    // A forged ticket gets the same answer as an old one.
  }
  throw new UploadError('This upload is unknown or too old. Choose the file again.', { status: 404 });
}
