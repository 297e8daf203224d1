import { declaredTypeOf } from '../content-type.ts';
import { StowageError } from '../error.ts';
import { errorOf, readReply } from '../reply.ts';
import { randomKey, withRetries } from '../retry.ts';
import { runUpload } from '../transfer/run-upload.ts';
import type {
  AcceptedUpload,
  ApiKeyInfo,
  CreatedSession,
  FileAccess,
  FileInfo,
  FileRecord,
  ReadyFile,
  SessionState,
} from '../types.ts';
import { Connection, networkError, pathTo } from './connection.ts';
import { type DirectFile, directForm } from './direct-form.ts';
import { fetchTransport } from './fetch-transport.ts';
import type {
  AccessOptions,
  CallOptions,
  CreateOptions,
  FileOptions,
  SessionRequest,
  StowageOptions,
  UploadOptions,
  UrlUploadOptions,
} from './options.ts';
import { fromResponse, isResponse } from './response.ts';
import { nameOf, openSource, type UploadInput } from './source.ts';
import { pollUntilReady, type WaitOptions } from './wait-until-ready.ts';

/** fetch shows no progress on a form, so a direct upload gets the time that 50 kB a second would take. */
const SLOWEST_BYTES_PER_MS = 50;

/** The API, for use on a server. Every call is safe to retry, and is retried when that may help. */
export class Stowage {
  readonly #api: Connection;
  #projectId: string | undefined;

  constructor({ projectId, ...connection }: StowageOptions) {
    this.#api = new Connection(connection);
    this.#projectId = projectId;
  }

  whoami(options?: CallOptions): Promise<ApiKeyInfo> {
    return this.#api.call('GET', '/public/whoami', { ...options, isForKeys: true });
  }

  /** Creates a session, sends the bytes and completes it. Follow with `waitUntilReady`, or await the webhook. */
  async upload(input: UploadInput | Response, options: UploadOptions = {}): Promise<AcceptedUpload> {
    if (isResponse(input)) return this.upload(...fromResponse(input, options));
    const { filename = nameOf(input), contentType = declaredTypeOf(filename, input), signal } = options;
    const source = await openSource(input, signal);
    const file = { filename, contentType, size: source.size };
    const { maxRetries, maxRetryAfterMs, onRetry } = { ...this.#api.retries, ...options };
    const call = { maxRetries, maxRetryAfterMs, onRetry, signal };
    try {
      const { uploadId, fileId } = await runUpload(
        { file, transport: fetchTransport(source, this.#api.fetch), options: { ...options, ...call } },
        {
          create: () => this.createSession({ ...options, ...file }, call),
          complete: async (session) => void (await this.completeUpload(session.uploadId, call)),
          cancel: (session) =>
            this.#api.call('DELETE', pathTo('/uploads/session', session.uploadId), { maxRetries: 0 }),
        },
      );
      return { uploadId, fileId, status: 'processing' };
    } finally {
      await source.close();
    }
  }

  /** Has the server fetch the file. It resolves before that: follow with `waitUntilReady`, or await the webhook. */
  async uploadFromUrl(url: string | URL, options: UrlUploadOptions = {}): Promise<AcceptedUpload> {
    const { filename, isPublic, metadata, sha256, correctType, analyze, transform, signal } = options;
    const projectId = options.projectId ?? (await this.#defaultProject(signal));
    return this.#api.call('POST', '/uploads/url', {
      json: { projectId, url, filename, isPublic, metadata, sha256, correctType, analyze, transform },
      idempotencyKey: options.idempotencyKey || randomKey(),
      signal,
    });
  }

  /** Gives the file once it has passed its checks. If it fails them, rejects with UPLOAD_FAILED and the reason. */
  waitUntilReady(uploadId: string, options: WaitOptions = {}): Promise<ReadyFile> {
    return pollUntilReady(() => this.getSession(uploadId, { signal: options.signal }), options);
  }

  async createSession(request: SessionRequest, options: CreateOptions = {}): Promise<CreatedSession> {
    const { filename, size, isPublic, metadata, sha256, correctType, analyze, transform } = request;
    const contentType = request.contentType ?? declaredTypeOf(String(filename));
    const projectId = request.projectId ?? (await this.#defaultProject(options.signal));
    return this.#api.call('POST', '/uploads/session', {
      ...options,
      json: {
        projectId,
        filename,
        contentType,
        size,
        isPublic,
        metadata,
        sha256,
        correctType,
        analyze,
        transform,
      },
      idempotencyKey: options.idempotencyKey || randomKey(),
    });
  }

  completeUpload(uploadId: string, options?: CallOptions): Promise<Omit<AcceptedUpload, 'uploadId'>> {
    return this.#api.call('POST', '/uploads/complete', { ...options, json: { uploadId } });
  }

  async getSession(uploadId: string, options?: CallOptions): Promise<SessionState> {
    return this.#api.call('GET', pathTo('/uploads/session', uploadId), options);
  }

  async cancelSession(uploadId: string, options: CallOptions = {}): Promise<void> {
    await this.#api.remove(
      pathTo('/uploads/session', uploadId),
      options,
      async ({ status }) =>
        status === 409 && (await this.getSession(uploadId, options)).session.status === 'CANCELLED',
    );
  }

  /** Sends up to ten files in one request. If one fails, the error's `files` are those stored before it. */
  async uploadDirect(
    files: DirectFile[],
    options: FileOptions & CreateOptions = {},
  ): Promise<AcceptedUpload[]> {
    const projectId = options.projectId ?? (await this.#defaultProject(options.signal));
    const { form, size } = await directForm(files, { ...options, projectId });
    const reply = await this.#api.call<AcceptedUpload | { files: AcceptedUpload[] }>(
      'POST',
      '/uploads/direct',
      {
        form,
        isForKeys: true,
        signal: options.signal,
        idempotencyKey: options.idempotencyKey || randomKey(),
        extraTimeMs: size / SLOWEST_BYTES_PER_MS,
      },
    );
    return 'files' in reply ? reply.files : [reply];
  }

  async getFile(fileId: string, options?: CallOptions): Promise<FileRecord> {
    return (await this.#api.call<{ file: FileRecord }>('GET', pathTo('/files', fileId), options)).file;
  }

  /** Dimensions, a placeholder, pages or duration. The first call works them out. */
  async getInfo(fileId: string, options?: CallOptions): Promise<FileInfo> {
    const path = `${pathTo('/files', fileId)}/info`;
    return (await this.#api.call<{ info: FileInfo }>('GET', path, options)).info;
  }

  /** A URL that needs no key: of the file or, given image parameters, of a picture of it. */
  async getAccess(fileId: string, { signal, ...wanted }: AccessOptions = {}): Promise<FileAccess> {
    const given = Object.entries(wanted).filter(([, value]) => value !== undefined);
    const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
    const path = `${pathTo('/files', fileId)}/access?${query}`;
    return (await this.#api.call<{ access: FileAccess }>('GET', path, { signal })).access;
  }

  /** The file's bytes from `offset` on, as a response whose body is yet to be read. */
  async download(
    fileId: string,
    { offset, variant, signal }: CallOptions & Pick<AccessOptions, 'variant'> & { offset?: number } = {},
  ): Promise<Response> {
    const { url } = await this.getAccess(fileId, { variant, signed: true, signal });
    const headers: HeadersInit = offset ? { Range: `bytes=${offset}-` } : {};
    const attempt = async (): Promise<Response> => {
      const response = await this.#api.fetch(url, { headers, signal }).catch((cause: unknown) => {
        throw networkError(url, cause);
      });
      if (!response.ok) throw errorOf(await readReply(response));
      return response;
    };
    return withRetries(attempt, { ...this.#api.retries, signal });
  }

  async deleteFile(fileId: string, options: CallOptions = {}): Promise<void> {
    await this.#api.remove(pathTo('/files', fileId), options, async ({ status }) => status === 404);
  }

  async #defaultProject(signal?: AbortSignal): Promise<string> {
    if (this.#projectId) return this.#projectId;
    const lookUp: Promise<{ id: string; name: string }[]> = this.#api.workspaceId
      ? this.#api
          .call<{ items: ApiKeyInfo['projects'] }>('GET', '/projects', { signal })
          .then(({ items }) => items)
      : this.whoami({ signal }).then(({ projects }) => projects);
    const projects = await lookUp.catch((error: unknown) => {
      if (!(error instanceof StowageError && error.status === 403)) throw error;
      throw new StowageError(
        'FORBIDDEN',
        'Name a project by its id: this key may not look its projects up.',
        { status: 403, cause: error },
      );
    });
    const [only, ...others] = projects;
    if (!only || others.length > 0) {
      const choices = projects.map(({ id, name }) => `${id} (${name})`).join(', ') || 'none';
      throw new StowageError(
        'VALIDATION_ERROR',
        `Name a project by its id. This ${this.#api.workspaceId ? 'token' : 'key'} has: ${choices}.`,
      );
    }
    this.#projectId = only.id;
    return only.id;
  }
}
