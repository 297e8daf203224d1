/** The uploads of this browser tab. They live outside React, so they go on while other pages are open. */
import { parseFileName } from '../../../../../src/contract/file-names.ts';
import { createStore, errorMessage } from '../../../../ui/index.ts';
import { refreshWorkspace } from '../../../api/index.ts';
import { abandonSession, readVerdict, sendUpload } from './send-upload.ts';
import { isUnsent, type NewUpload, type Upload } from './upload.ts';

const SENDING_AT_ONCE = 3;
const CHECKS_AT_ONCE = 12;
const CHECK_EVERY_MS = 500;
const PAINT_EVERY_MS = 80;
const REFRESH_EVERY_MS = 700;

let queue: Upload[] = [];
let lastKey = 0;
let isPaintDue = false;
let isChecking = false;
let isRefreshing = false;
/** The workspaces whose lists lack a finished upload. */
const stale = new Set<string>();

export const uploads = createStore<readonly Upload[]>([]);

/** Progress comes far more often than it is worth painting, above all with thousands of files. */
function update(upload?: Upload, change?: Partial<Upload>): void {
  if (upload) Object.assign(upload, change);
  if (isPaintDue) return;
  isPaintDue = true;
  setTimeout(() => {
    isPaintDue = false;
    uploads.set([...queue]);
  }, PAINT_EVERY_MS);
}

function refusalOf({ path, file }: NewUpload): string | undefined {
  try {
    parseFileName(path);
    return file.size === 0 ? 'The file is empty.' : undefined;
  } catch (error) {
    return errorMessage(error);
  }
}

export function enqueue(added: NewUpload[]): void {
  for (const upload of added) {
    const note = refusalOf(upload);
    queue.push({ ...upload, key: ++lastKey, state: note ? 'refused' : 'waiting', sentBytes: 0, note });
  }
  advance();
}

function advance(): void {
  const free = SENDING_AT_ONCE - queue.filter(({ state }) => state === 'sending').length;
  for (const upload of queue.filter(({ state }) => state === 'waiting').slice(0, free)) void send(upload);
  update();
}

async function send(upload: Upload): Promise<void> {
  const control = new AbortController();
  update(upload, { state: 'sending', control, note: undefined });
  try {
    await sendUpload(upload, control.signal, (change) => update(upload, change));
    update(upload, { state: 'checking', note: undefined });
    void awaitVerdicts();
  } catch (error) {
    const isRefusal = (error as { status?: number } | undefined)?.status === 400;
    // A cancel can come while the session is being made.
    if (isRefusal || !queue.includes(upload)) abandonSession(upload);
    if (!control.signal.aborted)
      update(upload, { state: isRefusal ? 'refused' : 'failed', note: errorMessage(error) });
  }
  advance();
}

async function awaitVerdicts(): Promise<void> {
  if (isChecking) return;
  isChecking = true;
  for (;;) {
    const due = queue.filter(({ state }) => state === 'checking').slice(0, CHECKS_AT_ONCE);
    if (due.length === 0) break;
    await Promise.all(due.map(check));
    if (due.some(({ state }) => state === 'checking'))
      await new Promise((resolve) => setTimeout(resolve, CHECK_EVERY_MS));
  }
  isChecking = false;
}

async function check(upload: Upload): Promise<void> {
  const verdict = await readVerdict(upload);
  if (!verdict) return;
  update(upload, verdict);
  stale.add(upload.workspaceId);
  void refreshLists();
}

/** At once for the first file, and then at a pace that a long run of them does not raise. */
async function refreshLists(): Promise<void> {
  if (isRefreshing) return;
  isRefreshing = true;
  for (const workspaceId of stale) {
    stale.delete(workspaceId);
    await refreshWorkspace(workspaceId);
    await new Promise((resolve) => setTimeout(resolve, REFRESH_EVERY_MS));
  }
  isRefreshing = false;
}

export function pause(upload: Upload): void {
  if (!isUnsent(upload)) return;
  upload.control?.abort();
  update(upload, { state: 'paused', note: undefined });
  advance();
}

export function resume(stopped: Upload[]): void {
  for (const upload of stopped) {
    if (upload.state === 'paused' || upload.state === 'failed')
      update(upload, { state: 'waiting', note: undefined });
  }
  advance();
}

/** Takes them off the list, and cancels those whose bytes have not arrived. */
export function remove(doomed: readonly Upload[]): void {
  const gone = new Set(doomed);
  queue = queue.filter((upload) => !gone.has(upload));
  for (const upload of doomed) {
    upload.control?.abort();
    if (isUnsent(upload) || upload.state === 'failed') abandonSession(upload);
  }
  advance();
}

window.addEventListener('beforeunload', (event) => {
  if (queue.some(isUnsent)) event.preventDefault();
});
