import { resolve } from 'node:path';
import { OperatorError } from '../platform/failures.ts';
import type { LogLevel } from '../platform/logger.ts';
import { readDatabaseUrl } from './database-url.ts';
import { Environment, type Variables } from './environment.ts';
import { type OidcSettings, readOidcSettings } from './oidc-settings.ts';
import * as readers from './setting-readers.ts';
import { readStripeSettings, type StripeSettings } from './stripe-settings.ts';

const DECODER_VARIABLES = /^(?:PATH|HOME|TMPDIR|TEMP|SYSTEMROOT|LD_LIBRARY_PATH|XDG_\w+|FONTCONFIG_\w+)$/i;

export interface S3Settings {
  bucket: string;
  endpoint?: string;
  region?: string;
  /** Absent when the AWS SDK is to find them, as with an instance role. */
  credentials?: { accessKeyId: string; secretAccessKey: string; sessionToken?: string };
}

export interface MasterKeys {
  current: Buffer;
  previous: Buffer | undefined;
}

export interface Settings {
  dataDir: string;
  host: string;
  port: number;
  publicUrl: string;
  cdnUrl: string;
  /** Only this machine can reach the server, so conveniences that would be unsafe elsewhere are on. */
  localMode: boolean;
  secret: string | undefined;
  previousSecret: string | undefined;
  trustedProxies: string[];
  /** nginx's internal location for the blobs, without a final slash. */
  accelRedirect: string | undefined;
  minFreeBytes: number;
  /** How many of a workspace's uploads may wait to be processed before new ones are refused. */
  maxBacklog: number;
  uploadTtlSeconds: number;
  idleTimeoutSeconds: number;
  databaseUrl: string | undefined;
  s3: S3Settings | undefined;
  encryptionKeys: MasterKeys | undefined;
  clamd: readers.ClamdAddress | undefined;
  blocklistPath: string | undefined;
  rescanDays: number | undefined;
  /** For all of one process's decoders together. */
  decoderMemory: number;
  decoderSeconds: number;
  /** What a decoder's process gets of ours: enough to find programs and fonts, and no secret. */
  decoderEnvironment: Variables;
  imageCacheBytes: number;
  ffmpeg: string | undefined;
  smtpUrl: string | undefined;
  mailFrom: string;
  oidc: OidcSettings | undefined;
  signUp: 'invite' | 'open';
  webhookAllowedRanges: string[];
  fetchAllowedRanges: string[];
  fetchTimeoutSeconds: number;
  stripe: StripeSettings | undefined;
  metricsToken: string | undefined;
  logLevel: LogLevel;
  /** Things that work, but are probably not what the operator meant. */
  warnings: string[];
}

/** Throws an `OperatorError` that names the first setting that is wrong. */
export function readSettings(variables: Variables = process.env): Settings {
  const env = new Environment(variables);
  const host = env.get('STOWAGE_HOST', readers.listenHost) ?? '127.0.0.1';
  const port = env.get('STOWAGE_PORT', readers.wholeNumber(1, 65_535)) ?? 4000;
  const givenPublicUrl = env.get('STOWAGE_PUBLIC_URL', readers.webOrigin);
  const publicUrl = givenPublicUrl ?? new URL(`http://localhost:${port}`).origin;
  const publicHost = new URL(publicUrl).hostname;
  const trustedProxies = env.get('STOWAGE_TRUST_PROXY', readers.addressRanges) ?? [];

  const settings: Settings = {
    dataDir: resolve(env.get('STOWAGE_DATA_DIR', readers.anyText) ?? 'stowage-data'),
    host,
    port,
    publicUrl,
    cdnUrl: env.get('STOWAGE_CDN_URL', readers.webOrigin) ?? publicUrl,
    localMode:
      readers.isLoopbackHost(host) && readers.isLoopbackHost(publicHost) && trustedProxies.length === 0,
    secret: env.get('STOWAGE_SECRET', readers.longSecret(32)),
    previousSecret: env.get('STOWAGE_PREVIOUS_SECRET', readers.longSecret(32)),
    trustedProxies,
    accelRedirect: env.get('STOWAGE_ACCEL_REDIRECT', {
      expected: 'the path of an internal location in nginx, such as /stowage-blobs',
      read: (text) => /^((?:\/[\w-]+)+)\/?$/.exec(text)?.[1],
    }),
    minFreeBytes: env.get('STOWAGE_MIN_FREE_BYTES', readers.byteSize) ?? 512 * 1024 ** 2,
    maxBacklog: env.get('STOWAGE_MAX_BACKLOG', readers.wholeNumber(1, 1_000_000)) ?? 2000,
    uploadTtlSeconds: env.get('STOWAGE_UPLOAD_TTL_SECONDS', readers.wholeNumber(1, 31_536_000)) ?? 300,
    idleTimeoutSeconds: env.get('STOWAGE_IDLE_TIMEOUT_SECONDS', readers.wholeNumber(1, 3600)) ?? 60,
    databaseUrl: readDatabaseUrl(env),
    s3: readS3Settings(env),
    encryptionKeys: readMasterKeys(env),
    clamd: env.get('STOWAGE_CLAMD', readers.clamdAddress),
    blocklistPath: env.get('STOWAGE_BLOCKLIST', readers.anyText),
    rescanDays: env.get('STOWAGE_RESCAN_DAYS', readers.wholeNumber(1, 365)),
    decoderMemory: env.get('STOWAGE_DECODER_MEMORY', readers.mebibytesOrMore(512)) ?? 1024 ** 3,
    decoderSeconds: env.get('STOWAGE_DECODER_SECONDS', readers.wholeNumber(1, 3600)) ?? 30,
    decoderEnvironment: env.matching(DECODER_VARIABLES),
    imageCacheBytes: env.get('STOWAGE_IMAGE_CACHE_BYTES', readers.mebibytesOrMore(1)) ?? 10 * 1024 ** 3,
    ffmpeg: env.get('STOWAGE_FFMPEG', readers.anyText),
    smtpUrl: env.get(
      'STOWAGE_SMTP_URL',
      readers.serviceUrl('smtp://user:password@host:587?requireTLS=true', 'smtp:', 'smtps:'),
    ),
    mailFrom: env.get('STOWAGE_MAIL_FROM', readers.mailbox) ?? `Stowage <stowage@${publicHost}>`,
    oidc: readOidcSettings(env),
    signUp: env.get('STOWAGE_SIGN_UP', readers.oneOf(['invite', 'open'])) ?? 'invite',
    webhookAllowedRanges: env.get('STOWAGE_WEBHOOK_ALLOW_CIDRS', readers.addressRanges) ?? [],
    fetchAllowedRanges: env.get('STOWAGE_FETCH_ALLOW_CIDRS', readers.addressRanges) ?? [],
    fetchTimeoutSeconds: env.get('STOWAGE_FETCH_TIMEOUT_SECONDS', readers.wholeNumber(1, 86_400)) ?? 600,
    stripe: readStripeSettings(env),
    metricsToken: env.get('STOWAGE_METRICS_TOKEN', readers.longSecret(16)),
    logLevel:
      env.get('STOWAGE_LOG_LEVEL', readers.oneOf(['debug', 'info', 'warn', 'error', 'silent'])) ?? 'info',
    warnings: env
      .unknownNames()
      .map((name) => `${name} is not a setting, and is ignored. Check its spelling.`),
  };

  if (settings.databaseUrl !== undefined && settings.secret === undefined) {
    throw new OperatorError(
      'STOWAGE_SECRET is required with STOWAGE_DATABASE_URL, the same in every process (try: openssl rand -hex 32).',
    );
  }
  if (settings.previousSecret !== undefined && settings.secret === undefined)
    throw new OperatorError('STOWAGE_PREVIOUS_SECRET needs STOWAGE_SECRET, the secret that replaces it.');
  if (settings.signUp === 'open' && settings.oidc?.isOnly)
    settings.warnings.push(
      'STOWAGE_SIGN_UP=open has no effect, because STOWAGE_OIDC_ONLY turns passwords off.',
    );
  else if (settings.signUp === 'open' && settings.smtpUrl === undefined && !settings.localMode)
    throw new OperatorError(
      'STOWAGE_SMTP_URL is required with STOWAGE_SIGN_UP=open, to verify addresses by mail.',
    );
  if (settings.accelRedirect !== undefined && (settings.s3 || settings.encryptionKeys))
    settings.warnings.push(
      'STOWAGE_ACCEL_REDIRECT has no effect: nginx can send only unencrypted files on a disk.',
    );
  if (givenPublicUrl === undefined && !readers.isLoopbackHost(host)) {
    settings.warnings.push(
      `Listening on ${host}, but STOWAGE_PUBLIC_URL is not set, so every link will point at ${publicUrl}.`,
    );
  }
  if (settings.smtpUrl !== undefined && readers.mayExposeSmtpPassword(settings.smtpUrl)) {
    settings.warnings.push(
      'The password in STOWAGE_SMTP_URL is sent in clear whenever the server offers no STARTTLS. Add ?requireTLS=true, or use smtps://.',
    );
  }
  return settings;
}

function readMasterKeys(env: Environment): MasterKeys | undefined {
  const current = env.get('STOWAGE_ENCRYPTION_KEY', readers.encryptionKey);
  const previous = env.get('STOWAGE_PREVIOUS_ENCRYPTION_KEY', readers.encryptionKey);
  if (current === undefined && previous !== undefined)
    throw new OperatorError('STOWAGE_ENCRYPTION_KEY is required with STOWAGE_PREVIOUS_ENCRYPTION_KEY.');
  return current && { current, previous };
}

function readS3Settings(env: Environment): S3Settings | undefined {
  const bucket = env.get('STOWAGE_S3_BUCKET', {
    expected: 'the name of a bucket, such as stowage-files',
    read: (text) => (/^[\w.-]+$/.test(text) ? text : undefined),
  });
  const endpoint = env.get(
    'STOWAGE_S3_ENDPOINT',
    readers.serviceUrl('https://s3.example.com', 'http:', 'https:'),
  );
  if (bucket === undefined) {
    if (endpoint === undefined) return undefined;
    throw new OperatorError('STOWAGE_S3_BUCKET is required with STOWAGE_S3_ENDPOINT.');
  }
  const text = (name: string): string | undefined => env.get(name, readers.anyText);
  const [accessKeyId, secretAccessKey] = [text('AWS_ACCESS_KEY_ID'), text('AWS_SECRET_ACCESS_KEY')];
  return {
    bucket,
    endpoint,
    region: text('AWS_REGION') ?? text('AWS_DEFAULT_REGION'),
    credentials:
      accessKeyId && secretAccessKey
        ? { accessKeyId, secretAccessKey, sessionToken: text('AWS_SESSION_TOKEN') }
        : undefined,
  };
}
