import { isTransient, withRetries } from '../../../sdk/src/retry.ts';
import { explainError } from './explanations.ts';
import type { FileRow } from './file-rows.ts';
import { type Picked, withPicked } from './picked-files.ts';
import { discardUpload, PATIENCE, sendFile, type UploadContext } from './send-file.ts';
import type { FileActions } from './visit-state.ts';

/** A session is made only when a file's turn comes, so none lapses in the queue. */
const AT_ONCE = 3;

export interface QueueContext extends UploadContext {
  setRows(rows: FileRow[]): void;
  maxFileSize(): number;
  /** Reads the intake and the submission again. */
  catchUp(): void;
}

export class UploadQueue implements FileActions {
  readonly #running = new Map<string, { control: AbortController; ended: Promise<void> }>();

  constructor(private readonly context: QueueContext) {}

  add(picked: Picked): void {
    this.context.setRows(withPicked(this.context.rows(), picked, this.context.maxFileSize()));
    this.#startNext();
  }

  pause(key: string): void {
    this.#running.get(key)?.control.abort();
    this.context.update(key, { state: 'paused', message: undefined });
  }

  resume(key: string): void {
    this.context.update(key, { state: 'queued', message: undefined });
    this.#startNext();
  }

  async remove(key: string): Promise<void> {
    const { context } = this;
    const job = this.#running.get(key);
    job?.control.abort();
    context.update(key, { state: 'removing', message: undefined });
    await job?.ended;
    try {
      await withRetries(() => discardUpload(context, key), PATIENCE);
      context.setRows(context.rows().filter((row) => row.key !== key));
    } catch (error) {
      context.update(key, { state: 'rejected', message: `It could not be removed. ${explainError(error)}` });
      context.catchUp();
    }
  }

  resumeStalled(): void {
    for (const { key, state } of this.context.rows()) if (state === 'stalled') this.resume(key);
  }

  abortAll(): void {
    for (const { control } of this.#running.values()) control.abort();
  }

  #startNext(): void {
    for (const row of this.context.rows()) {
      if (this.#running.size >= AT_ONCE) return;
      if (row.state !== 'queued' || !row.file || this.#running.has(row.key)) continue;
      const control = new AbortController();
      const ended = this.#upload(row, row.file, control.signal).finally(() => {
        this.#running.delete(row.key);
        this.#startNext();
      });
      this.#running.set(row.key, { control, ended });
    }
  }

  async #upload(row: FileRow, file: File, signal: AbortSignal): Promise<void> {
    const { context } = this;
    context.update(row.key, { state: 'uploading' });
    try {
      await sendFile(context, row, file, signal);
      if (!signal.aborted) context.update(row.key, { state: 'checking', message: undefined });
    } catch (error) {
      if (signal.aborted) return;
      const message = explainError(error);
      if (isTransient(error)) return context.update(row.key, { state: 'stalled', message });
      // If this fails too, the row keeps its upload, which goes when the row is replaced or removed.
      await discardUpload(context, row.key).catch(() => undefined);
      if (!signal.aborted) context.update(row.key, { state: 'rejected', message });
      context.catchUp();
    }
  }
}
