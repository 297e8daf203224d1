/** One route's uploads, from `authorize` to the verdict. */
import type { WebhookEvent } from '../events.ts';
import type { UploadStatus } from '../queue/types.ts';
import { failureOf } from '../retry.ts';
import type { Stowage } from '../server/stowage.ts';
import type { CreatedSession, Metadata, ReadyFile, SessionState } from '../types.ts';
import { invalid, reasonForBrowser, rethrowAboutUpload, rethrowForBrowser, UploadError } from './errors.ts';
import { type AnyRoute, type DeclaredFile, rulesOf } from './route.ts';
import { describeFault, faultOf, hasAllowedType, type RouteRules } from './rules.ts';
import { digestOf, openTicket, sealTicket } from './tickets.ts';

/** The key in a file's metadata by which a webhook finds its route. */
export const ROUTE_KEY = 'uploadRoute';
/** Longer than any name that Stowage takes. */
const MAX_NAME_LENGTH = 4096;

export type RouteSession = CreatedSession & { ticket: string };

export interface Backend {
  stowage: Stowage;
  projectId: string | undefined;
  ticketSecret: string;
  report(error: unknown): void;
}

function declaredFileOf(sent: unknown): DeclaredFile {
  const { name, size, type = '' } = (sent ?? {}) as Partial<DeclaredFile>;
  if (typeof name !== 'string' || name.length > MAX_NAME_LENGTH)
    throw invalid('filename', 'The file needs a name of at most 1,024 characters.');
  if (typeof size !== 'number' || !Number.isSafeInteger(size) || size < 0)
    throw invalid('size', 'The file needs a size in bytes.');
  if (typeof type !== 'string' || type.length > 255) throw invalid('type', 'The type must be a media type.');
  // A drive letter means that a browser sent the file's place on its own disk.
  return { name: name.replace(/^[a-z]:[/\\](?:.*[/\\])?/is, ''), size, type };
}

export class RouteUploads {
  readonly rules: RouteRules;

  constructor(
    private readonly name: string,
    private readonly route: AnyRoute,
    private readonly backend: () => Backend,
  ) {
    this.rules = rulesOf(name, route);
  }

  async start(request: Request, sent: { file?: unknown; input?: unknown }): Promise<RouteSession> {
    const { name, route } = this;
    const file = declaredFileOf(sent.file);
    const fault = faultOf(this.rules, file);
    if (fault) throw invalid(fault === 'type' ? 'filename' : 'size', describeFault(this.rules, fault));
    const metadata = await route.authorize({ request, input: await this.#validate(sent.input), file });
    if (!metadata) throw new UploadError('You may not upload here. Check that you are signed in.');
    if (typeof metadata !== 'object' || Object.values(metadata).some((value) => typeof value !== 'string'))
      throw new TypeError(`authorize in the upload route "${name}" must return an object of strings.`);

    const { stowage, ticketSecret } = this.backend();
    const folder = typeof route.folder === 'function' ? route.folder({ metadata }) : (route.folder ?? name);
    const wanted = {
      projectId: route.projectId,
      filename: `${folder}/${file.name}`,
      contentType: file.type,
      size: file.size,
      correctType: true,
      isPublic: route.isPublic,
      transform: route.transform,
      analyze: route.analyze ?? true,
      metadata: { ...metadata, [ROUTE_KEY]: name },
    };
    // Tied to the metadata, so that one user's key cannot fetch another's session.
    const key = request.headers.get('idempotency-key');
    const idempotencyKey = key && (await digestOf([key, wanted]));
    const session = await stowage.createSession(wanted, { idempotencyKey }).catch(rethrowForBrowser);
    return {
      ...session,
      ticket: await sealTicket(ticketSecret, name, { uploadId: session.uploadId, metadata }),
    };
  }

  async complete(ticket: unknown): Promise<void> {
    const { stowage, ticketSecret } = this.backend();
    const { uploadId } = await openTicket(ticketSecret, this.name, ticket);
    await stowage.completeUpload(uploadId).catch(rethrowAboutUpload);
  }

  /** The browser's poll, which runs `onComplete` or `onFail` once there is a verdict. */
  async status(ticket: unknown): Promise<UploadStatus> {
    const { session, file, metadata } = await this.#read(ticket);
    if (file) return this.#finish(file, metadata);
    if (session.failureReason) return this.#fail(session.fileId, session.failureReason, metadata);
    if (session.status !== 'COMPLETED') return { status: session.status };
    // The webhook may have found it to be of another type, and deleted it.
    const hint = this.rules.types ? ` ${describeFault(this.rules, 'type')}` : '';
    return { status: 'FAILED', failureReason: `removed: The file has been removed.${hint}` };
  }

  /** Cancels an unfinished upload. A finished one may be in the application's records, so it needs `onRemove`. */
  async discard(ticket: unknown): Promise<void> {
    const { stowage } = this.backend();
    const { session, file, metadata } = await this.#read(ticket);
    if (session.status === 'PENDING' || session.status === 'UPLOADING') {
      await stowage.cancelSession(session.id).catch(rethrowAboutUpload);
    } else if (this.route.onRemove && session.status === 'PROCESSING') {
      throw new UploadError('The file is still being checked.', { status: 503, retryAfter: 1 });
    } else if (this.route.onRemove && file) {
      await this.route.onRemove({ file, metadata });
      await stowage.deleteFile(file.fileId).catch(rethrowAboutUpload);
    }
  }

  async readAll(tickets: unknown[]): Promise<{ file: ReadyFile; metadata: Metadata }[]> {
    const distinct = [...new Set(tickets)];
    if (distinct.length > (this.rules.maxFiles ?? Number.POSITIVE_INFINITY))
      throw invalid(this.name, describeFault(this.rules, 'count'));
    const uploads = new Map<string, { file: ReadyFile; metadata: Metadata }>();
    for (const ticket of distinct) {
      const { file, metadata } = await this.#read(ticket);
      if (!file || !this.#isAllowed(file))
        throw invalid(this.name, 'A file is not ready, or was not accepted.');
      uploads.set(file.fileId, { file, metadata });
    }
    return [...uploads.values()];
  }

  /** The same verdicts by webhook, for when no page is left to poll. */
  async receive(event: Extract<WebhookEvent, { type: 'file.uploaded' | 'upload.failed' }>): Promise<void> {
    if (!(await this.#isOwnProject(event.data.projectId))) return;
    const { [ROUTE_KEY]: _route, ...metadata } = event.data.metadata ?? {};
    try {
      if (event.type === 'upload.failed')
        await this.#fail(event.data.fileId, event.data.failureReason, metadata);
      else if (await this.#exists(event.data.fileId)) await this.#finish(event.data, metadata);
    } catch (error) {
      // A refusal is meant for the user, and would only be the same at the next delivery.
      if (!(error instanceof UploadError && error.status < 500)) throw error;
    }
  }

  /** A late event must not bring a deleted file back into the application's records. */
  async #exists(fileId: string): Promise<boolean> {
    try {
      await this.backend().stowage.getFile(fileId);
      return true;
    } catch (error) {
      if (failureOf(error).status === 404) return false;
      throw error;
    }
  }

  /** An endpoint may hear of a whole workspace, where a staging project has routes of the same names. */
  async #isOwnProject(projectId: string): Promise<boolean> {
    const { stowage, projectId: configured } = this.backend();
    const own = this.route.projectId ?? configured;
    if (own) return own.toLowerCase() === projectId;
    return (await stowage.whoami()).projects.some(({ id }) => id === projectId);
  }

  async #validate(input: unknown): Promise<unknown> {
    const outcome = await this.route.input?.['~standard'].validate(input);
    if (!outcome?.issues) return outcome?.value;
    const details = outcome.issues.map(({ path = [], message }) => ({
      field: ['input', ...path.map((step) => String(typeof step === 'object' ? step.key : step))].join('.'),
      message,
    }));
    const message = details.map((detail) => `${detail.field}: ${detail.message}`).join('; ');
    throw new UploadError(message, { status: 400, details });
  }

  async #read(ticket: unknown): Promise<SessionState & { metadata: Metadata }> {
    const { stowage, ticketSecret } = this.backend();
    const { uploadId, metadata } = await openTicket(ticketSecret, this.name, ticket);
    return { ...(await stowage.getSession(uploadId).catch(rethrowAboutUpload)), metadata };
  }

  /** Stowage corrects a wrong extension, so "a.pdf" may turn out to be a Word file. A transform chooses its own type. */
  #isAllowed({ name, mimeType }: ReadyFile): boolean {
    return this.route.transform !== undefined || hasAllowedType(this.rules, { name, type: mimeType });
  }

  async #finish(file: ReadyFile, metadata: Metadata): Promise<UploadStatus> {
    if (this.#isAllowed(file))
      return { status: 'COMPLETED', result: await this.route.onComplete?.({ file, metadata }) };
    const reason = `content_mismatch: The file is really "${file.name}". ${describeFault(this.rules, 'type')}`;
    const status = await this.#fail(file.fileId, reason, metadata);
    const { stowage, report } = this.backend();
    await stowage.deleteFile(file.fileId).catch((error) => error.status === 404 || report(error));
    return status;
  }

  async #fail(fileId: string, reason: string, metadata: Metadata): Promise<UploadStatus> {
    const [kind = '', message = ''] = reason.split(/: (.*)/s);
    const failureResult = await this.route.onFail?.({ failure: { fileId, kind, message }, metadata });
    return { status: 'FAILED', failureReason: reasonForBrowser(kind, message), failureResult };
  }
}
