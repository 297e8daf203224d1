/**
 * What the upload API promises, as a state machine with no concurrency and no storage. Time moves in ticks: an
 * upload URL is good for two, and so are stored bytes that wait for complete.
 */
export const FILE_SIZE = 68;
export const LIMITS = { pending: 4, files: 5, uploads: 9, attempts: 26 };

export type Content = 'first' | 'second' | 'malware' | 'program' | 'short';

export type Call =
  | { kind: 'create'; name: string; visitor?: number }
  | { kind: 'put'; name: string; content: Content }
  | { kind: 'complete' | 'cancel' | 'delete'; name: string }
  | { kind: 'finalize'; visitor: number };

export interface Upload {
  status: 'PENDING' | 'UPLOADING' | 'PROCESSING' | 'COMPLETED' | 'FAILED' | 'CANCELLED';
  failure?: string;
  /** What the store holds for it. */
  content?: Content;
  urlEndsAt: number;
  lapsesAt: number;
  visitor?: number;
}

export interface State {
  tick: number;
  uploads: Record<string, Upload>;
  /** The names of the files in each finalized submission. */
  submitted: Record<number, string[]>;
}

export const isOpen = ({ status }: Upload) => status === 'PENDING' || status === 'UPLOADING';
export const isFile = ({ status, content }: Upload) => status === 'COMPLETED' && content !== undefined;
export const isProcessing = ({ status }: Upload) => status === 'PROCESSING';

export function namesOf(state: State, matches: (upload: Upload) => boolean) {
  return Object.keys(state.uploads)
    .filter((name) => matches(state.uploads[name]))
    .sort();
}

function end(upload: Upload, status: Upload['status'], failure?: string) {
  Object.assign(upload, { status, failure, content: undefined });
}

export function passTime(state: State) {
  state.tick++;
  for (const upload of Object.values(state.uploads))
    if (isOpen(upload) && upload.lapsesAt <= state.tick) end(upload, 'FAILED', 'expired');
}

/** The worker's step, which may come at any moment after complete. */
export function judge(upload: Upload) {
  if (upload.content === 'malware') end(upload, 'FAILED', 'malware');
  else if (upload.content === 'program') end(upload, 'FAILED', 'content_mismatch');
  else upload.status = 'COMPLETED';
}

function create(state: State, name: string, visitor?: number) {
  const count = (matches: (upload: Upload) => boolean) => namesOf(state, matches).length;
  if (visitor !== undefined) {
    if (state.submitted[visitor]) return 'INVALID_STATE';
    if (count((upload) => isOpen(upload) && upload.visitor !== undefined) >= LIMITS.pending / 2)
      return 'RATE_LIMITED';
  }
  const room = Math.min(
    LIMITS.uploads - count(({ status }) => status === 'COMPLETED'),
    LIMITS.files - count(isFile),
  );
  if (room <= 0) return 'QUOTA_EXCEEDED';
  if (count(() => true) >= LIMITS.attempts) return 'UPLOAD_ABUSE_DETECTED';
  if (count(isOpen) >= LIMITS.pending || count(isOpen) + count(isProcessing) >= room) return 'RATE_LIMITED';
  state.uploads[name] = { status: 'PENDING', urlEndsAt: state.tick + 2, lapsesAt: state.tick + 2, visitor };
  return 'ok';
}

function finalize(state: State, visitor: number) {
  if (state.submitted[visitor]) return 'ok';
  const own = (matches: (upload: Upload) => boolean) =>
    namesOf(state, (upload) => upload.visitor === visitor && matches(upload));
  if (own(isProcessing).length > 0) return 'INVALID_STATE';
  if (own(isFile).length === 0) return 'VALIDATION_ERROR';
  for (const name of own(isOpen)) end(state.uploads[name], 'CANCELLED');
  state.submitted[visitor] = own(isFile);
  return 'ok';
}

/** Changes the state, and gives `ok` or the error's code. */
export function apply(state: State, call: Call) {
  if (call.kind === 'create') return create(state, call.name, call.visitor);
  if (call.kind === 'finalize') return finalize(state, call.visitor);
  const upload = state.uploads[call.name];
  const closed = upload.failure === 'expired' ? 'EXPIRED' : 'INVALID_STATE';
  switch (call.kind) {
    case 'put':
      if (!isOpen(upload)) return closed;
      if (upload.urlEndsAt <= state.tick) return 'EXPIRED';
      if (call.content === 'short') return 'VALIDATION_ERROR';
      Object.assign(upload, { status: 'UPLOADING', content: call.content, lapsesAt: state.tick + 2 });
      return 'ok';
    case 'complete':
      if (upload.status === 'PROCESSING' || upload.status === 'COMPLETED') return 'ok';
      if (!isOpen(upload) || upload.content === undefined) return closed;
      upload.status = 'PROCESSING';
      return 'ok';
    case 'cancel':
      if (!isOpen(upload)) return 'INVALID_STATE';
      end(upload, 'CANCELLED');
      return 'ok';
    case 'delete':
      if (!isFile(upload)) return 'NOT_FOUND';
      upload.content = undefined;
      return 'ok';
  }
}

/** What can be seen from outside once nothing is PROCESSING. */
export function visible(state: State) {
  const sessions = Object.entries(state.uploads).map(([name, upload]) => [
    name,
    { status: upload.status, failure: upload.failure, served: isFile(upload) ? upload.content : undefined },
  ]);
  const uploads = namesOf(state, ({ status }) => status === 'COMPLETED').length;
  const files = namesOf(state, isFile).length;
  return {
    sessions: Object.fromEntries(sessions),
    usage: { attempts: sessions.length, uploads, bytes: uploads * FILE_SIZE },
    storage: { files, bytes: files * FILE_SIZE },
  };
}

export function eventsOf(state: State) {
  const each = (type: string, matches: (upload: Upload) => boolean) =>
    namesOf(state, matches).map((name) => `${type} ${name}`);
  return [
    ...each('file.uploaded', ({ status }) => status === 'COMPLETED'),
    ...each('file.deleted', (upload) => upload.status === 'COMPLETED' && !isFile(upload)),
    ...each('upload.failed', ({ status }) => status === 'FAILED'),
    ...Object.values(state.submitted).map((names) => `intake.completed ${names}`),
  ].sort();
}
