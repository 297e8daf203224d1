/** The HTTP side of an upload from a URL. A URL may hold secrets, so no sentence here names more of it than its host. */
import { unescape as percentDecode } from 'node:querystring';
import { pipeline, type Readable, type Transform } from 'node:stream';
import { createBrotliDecompress, createGunzip, createInflate } from 'node:zlib';
import { bareMediaType } from '../../../contract/file-types.ts';
import { parseUrl } from '../../../contract/origins.ts';
import { SECOND } from '../../../platform/clock.ts';
import { errorCode, isOutage } from '../../../platform/failures.ts';
import { readDisposition } from '../../../platform/http/disposition.ts';
import { describeError, isCutOff } from '../../../platform/outbound/describe-error.ts';
import type { OutboundClient, OutboundReply } from '../../../platform/outbound/outbound-client.ts';
import { packageVersion } from '../../../platform/package-root.ts';

const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];
const BUSY = [408, 429, 500, 502, 503, 504];

const DECODERS = new Map<string, () => Transform>([
  ['gzip', createGunzip],
  ['x-gzip', createGunzip],
  ['deflate', createInflate],
  ['br', createBrotliDecompress],
]);

/** The file cannot be had. The message is the sentence of a `fetch_failed`. */
export class FetchError extends Error {
  override name = 'FetchError';

  constructor(
    message: string,
    /** Whether another try may go better. */
    readonly isPassing = false,
  ) {
    super(message);
  }
}

export interface Download {
  /** After the redirects. */
  url: URL;
  /** From `Content-Disposition`. */
  filename: string | undefined;
  contentType: string;
  /** 0 if the server gave none. */
  declaredSize: number;
  /** `isGzipFile` leaves a gzip encoding on, since servers often give a `.gz` file that label as well. */
  read(isGzipFile: boolean): AsyncGenerator<Buffer>;
  close(): void;
}

export interface DownloadLimits {
  signal: AbortSignal;
  idleSeconds: number;
}

function headerOf({ headers }: OutboundReply, name: string): string {
  return [headers[name]].flat()[0] ?? '';
}

function discard({ body }: OutboundReply): void {
  body.on('error', () => {}).destroy();
}

/** What to throw for an error of the connection. Our own shortages, and the reasons of the signal, pass as they are. */
function toFetchError(error: unknown, { host }: URL, { signal, idleSeconds }: DownloadLimits): unknown {
  if (signal.aborted) return signal.reason;
  if (error instanceof FetchError || isOutage(error)) return error;
  const code = errorCode(error) ?? '';
  if (/^UND_ERR_(HEADERS|BODY)_TIMEOUT$/.test(code))
    return new FetchError(`${host} sent nothing for ${idleSeconds} s.`);
  if (isCutOff(error) || code === 'UND_ERR_RES_CONTENT_LENGTH_MISMATCH')
    return new FetchError(`${host} closed the connection before the whole file had come.`, true);
  if (/^(Z_|ERR__ERROR_)/.test(code)) return new FetchError(`${host} sent damaged compressed data.`);
  return new FetchError(`Could not fetch from ${host}. ${describeError(error)}`);
}

function basicAuthorization({ username, password }: URL): { authorization?: string } {
  if (!username && !password) return {};
  return {
    authorization: `Basic ${Buffer.from(percentDecode(`${username}:${password}`)).toString('base64')}`,
  };
}

function redirectTarget(reply: OutboundReply, from: URL): URL {
  // Headers are read as Latin-1, and servers send addresses in UTF-8.
  const location = Buffer.from(headerOf(reply, 'location'), 'latin1').toString();
  const to = location === '' ? undefined : parseUrl(location, from.href);
  if (!to || !/^https?:$/.test(to.protocol))
    throw new FetchError(`${from.host} redirects to something that is not an http:// or https:// URL.`);
  // The password goes only to the origin that it was given for.
  if (to.origin === from.origin && !to.username && !to.password)
    Object.assign(to, { username: from.username, password: from.password });
  return to;
}

function statusError(status: number, { host }: URL): FetchError {
  const advice = [401, 403].includes(status) ? ' The URL may have expired, or need a sign-in.' : '';
  return new FetchError(`${host} answered ${status}, and gave no file.${advice}`, BUSY.includes(status));
}

function decoded(reply: OutboundReply, { host }: URL, isGzipFile: boolean): Readable {
  const encoding = [reply.headers['content-encoding'] ?? []].flat().join().toLowerCase();
  const createDecoder = DECODERS.get(encoding);
  if (isGzipFile && createDecoder === createGunzip) return reply.body;
  if (createDecoder) return pipeline(reply.body, createDecoder(), () => {});
  // As in browsers, a label that is no compression, such as `utf-8`, is passed over.
  if (!/gzip|deflate|zstd|compress|\bbr\b/.test(encoding)) return reply.body;
  throw new FetchError(`${host} sent the file in an encoding other than one of gzip, deflate and br.`);
}

function toDownload(reply: OutboundReply, url: URL, limits: DownloadLimits): Download {
  // The body may fail before it is read, and the read then reports that.
  reply.body.on('error', () => {});
  return {
    url,
    filename: readDisposition(headerOf(reply, 'content-disposition')).filename,
    contentType: bareMediaType(headerOf(reply, 'content-type')),
    declaredSize: Number(headerOf(reply, 'content-length')),
    async *read(isGzipFile) {
      try {
        yield* decoded(reply, url, isGzipFile);
      } catch (error) {
        throw toFetchError(error, url, limits);
      }
    },
    close: () => discard(reply),
  };
}

/** Follows redirects up to the reply that has the file. The client judges the address of each. */
export async function openDownload(
  client: OutboundClient,
  first: URL,
  limits: DownloadLimits,
): Promise<Download> {
  const idleMs = limits.idleSeconds * SECOND;
  const headers = {
    'user-agent': `Stowage/${packageVersion()}`,
    accept: '*/*',
    'accept-encoding': 'identity',
  };
  let url = first;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const reply = await client
      .request(url, {
        method: 'GET',
        headers: { ...headers, ...basicAuthorization(url) },
        signal: limits.signal,
        headersTimeout: idleMs,
        bodyTimeout: idleMs,
      })
      .catch((error: unknown) => Promise.reject(toFetchError(error, url, limits)));
    if (reply.statusCode === 200) return toDownload(reply, url, limits);
    discard(reply);
    if (!REDIRECTS.includes(reply.statusCode)) throw statusError(reply.statusCode, url);
    url = redirectTarget(reply, url);
  }
  throw new FetchError(`The URL redirects more than ${MAX_REDIRECTS} times.`);
}
