/** One item's dealings with the server. */
import { uploadFile } from '../browser/upload-file.ts';
import { failureOf, isTransient, withRetries } from '../retry.ts';
import { type Change, errorFrom, NO_UPLOAD, verdictOn } from './item-rules.ts';
import type { QueueItem, QueueOptions, QueueSession } from './types.ts';

export interface Sending<Item> {
  signal: AbortSignal;
  /** The item as it is now, unless it was forgotten or another tab has taken it over. */
  current(): Item | undefined;
  save(changes: Partial<Item>): void;
  /** For what is not worth storing. */
  show(changes: Partial<Item>): void;
}

export async function discardUpload<Target, Session, Result>(
  options: QueueOptions<Target, Session, Result>,
  item: QueueItem<Target, Session, Result>,
): Promise<void> {
  try {
    const { uploadId, fileId } = (item.isUnanswered && (await options.findUpload?.(item))) || item;
    if (uploadId) await options.discard?.({ ...item, uploadId, fileId });
  } catch (error) {
    if (![404, 409, 410].includes(failureOf(error).status ?? 0)) throw error;
  }
}

/** Takes the file to the end of its upload, and gives the state that follows. It never rejects. */
export async function sendItem<Target, Session extends QueueSession, Result>(
  options: QueueOptions<Target, Session, Result>,
  first: QueueItem<Target, Session, Result>,
  { signal, current, save, show }: Sending<QueueItem<Target, Session, Result>>,
): Promise<Change<Result>> {
  const { readStatus } = options;
  const latest = (): typeof first => current() ?? first;
  const retries: Parameters<typeof withRetries>[1] = {
    ...options,
    signal,
    onRetry: (retrying) => show({ retrying }),
  };

  /** The server may have finished an upload whose last reply never reached us. */
  const readProgress = (): Promise<Change<Result> | undefined> =>
    withRetries(async () => readStatus && verdictOn(first, await readStatus(latest())), retries).catch(
      (error: unknown) => {
        if (failureOf(error).status !== 404) throw error;
        return { state: 'failed' };
      },
    );

  try {
    const earlier = first.session && (await readProgress());
    if (earlier && earlier.state !== 'failed') return earlier;
    await uploadFile<Session>(first.file as File, {
      ...options,
      ...retries,
      filename: first.name,
      session: earlier ? undefined : first.session,
      onProgress: ({ loaded }) => show({ loaded, retrying: undefined }),
      complete: (session, context) => options.complete(session, latest(), context),
      async createSession(declared, { idempotencyKey }) {
        if (latest().uploadId) {
          await discardUpload(options, latest());
          save(NO_UPLOAD);
          signal.throwIfAborted();
        }
        save({ isUnanswered: true });
        // It gets no signal: a session whose id we did not learn could not be given up.
        const session = await options.createSession(declared, latest(), { idempotencyKey });
        const upload = { session, uploadId: session.uploadId, fileId: session.fileId, isUnanswered: false };
        if (current()) save({ ...upload, loaded: 0, retrying: undefined });
        else await discardUpload(options, { ...first, ...upload });
        return session;
      },
    });
    return { state: readStatus ? 'checking' : 'done', loaded: first.size };
  } catch (thrown) {
    const error = errorFrom(thrown);
    if (signal.aborted || isTransient(thrown)) return { state: 'failed', error };
    // A repeated complete is refused if the file has failed its check meanwhile.
    const verdict =
      error.status === 409 && latest().uploadId && (await readProgress().catch(() => undefined));
    if (verdict && verdict.state !== 'failed') return verdict;
    if (error.status) save({ isUnanswered: false });
    const isRefused = error.status === 400 || error.status === 413 || error.code === 'UNREADABLE_FILE';
    if (!isRefused) return { state: 'failed', error };
    // If this fails too, the item keeps its upload, which goes when the item is removed.
    await discardUpload(options, latest()).then(
      () => save(NO_UPLOAD),
      () => undefined,
    );
    return { state: 'refused', error };
  }
}
