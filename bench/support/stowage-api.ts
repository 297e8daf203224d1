import { setTimeout as sleep } from 'node:timers/promises';
import { type Connection, drive } from './connection.ts';
import { MOVIE_TYPE, SMALL } from './payloads.ts';
import { cpuSeconds } from './processes.ts';
import { StowageServer } from './stowage-server.ts';

const BOUNDARY = '----StowageBenchBoundary7MA4YWxkTrZu0gW';
const FORM_END = Buffer.from(`\r\n--${BOUNDARY}--\r\n`);

export interface Session {
  uploadId: string;
  fileId: string;
  uploadUrl: string;
  resumableUrl: string;
}

export interface StoredFile {
  uploadId: string;
  fileId: string;
  url: string;
}

/** The calls of an application, in a workspace of its own on the `unlimited` plan. */
export class StowageApi {
  readonly workspaceId: string;
  readonly projectId: string;
  readonly authorization: string;
  readonly #formStart: Buffer;

  constructor(readonly server: StowageServer) {
    const { workspaceId, projectId, apiKey } = server.command('init');
    this.workspaceId = workspaceId;
    this.projectId = projectId;
    this.authorization = `Bearer ${apiKey}`;
    const part = `--${BOUNDARY}\r\nContent-Disposition: form-data; name=`;
    this.#formStart = Buffer.from(
      `${part}"projectId"\r\n\r\n${projectId}\r\n${part}"file"; filename="clip.mp4"\r\nContent-Type: ${MOVIE_TYPE}\r\n\r\n`,
    );
  }

  static async start(settings?: Record<string, string>, role?: string, bin?: string): Promise<StowageApi> {
    const server = new StowageServer(settings, role, bin);
    await server.start();
    return new StowageApi(server);
  }

  async call(connection: Connection, method: string, path: string, json?: object) {
    const headers = {
      authorization: this.authorization,
      ...(json && { 'content-type': 'application/json' }),
    };
    const body = json && [Buffer.from(JSON.stringify(json))];
    return JSON.parse(
      (await connection.send(method, `${this.server.url}/api/v1${path}`, { headers, body })).text,
    );
  }

  create(connection: Connection, size: number): Promise<Session> {
    const wanted = { projectId: this.projectId, filename: 'clip.mp4', contentType: MOVIE_TYPE, size };
    return this.call(connection, 'POST', '/uploads/session', wanted);
  }

  async sessions(count: number, size: number): Promise<Session[]> {
    const sessions: Session[] = [];
    await drive(this.server.port, { count, width: 4 }, async (connection) =>
      sessions.push(await this.create(connection, size)),
    );
    return sessions;
  }

  put(connection: Connection, { uploadUrl }: Session, ...body: Buffer[]) {
    return connection.send('PUT', uploadUrl, { headers: { 'content-type': MOVIE_TYPE }, body });
  }

  complete(connection: Connection, { uploadId }: Session) {
    return this.call(connection, 'POST', '/uploads/complete', { uploadId });
  }

  async threeCalls(connection: Connection, content: Buffer): Promise<string> {
    const session = await this.create(connection, content.length);
    await this.put(connection, session, content);
    await this.complete(connection, session);
    return session.uploadId;
  }

  async direct(connection: Connection, content: Buffer = SMALL): Promise<string> {
    const headers = {
      authorization: this.authorization,
      'content-type': `multipart/form-data; boundary=${BOUNDARY}`,
    };
    const body = [this.#formStart, content, FORM_END];
    return JSON.parse(
      (await connection.send('POST', `${this.server.url}/api/v1/uploads/direct`, { headers, body })).text,
    ).uploadId;
  }

  async untilCompleted(
    connection: Connection,
    uploadId: string,
  ): Promise<{ session: { completedAt: string }; file: { fileId: string; url: string } }> {
    for (;;) {
      const reply = await this.call(connection, 'GET', `/uploads/session/${uploadId}`);
      if (reply.file) return reply;
      if (reply.session.status !== 'PROCESSING')
        throw new Error(`An upload ended ${JSON.stringify(reply.session)}`);
      await sleep(10);
    }
  }

  /** Uploads, and gives the time until the last file was COMPLETED by the server's own stamps, and its CPU time. */
  async uploadAll(
    load: { count: number; width: number },
    upload: (connection: Connection, index: number) => Promise<string>,
  ): Promise<{ seconds: number; cpu: number; files: StoredFile[] }> {
    const { port, pid } = this.server;
    const ids: string[] = [];
    const [startedAt, cpuBefore] = [Date.now(), cpuSeconds(pid)];
    await drive(port, load, async (connection, index) => ids.push(await upload(connection, index)));
    // Only the last few are polled while the server is still at work, so that polling is not what is measured.
    const last = ids.slice(-load.width);
    await drive(port, { count: last.length, width: 1 }, (connection, at) =>
      this.untilCompleted(connection, last[at]),
    );
    const cpu = cpuSeconds(pid) - cpuBefore;

    const files: StoredFile[] = [];
    let endedAt = startedAt;
    await drive(port, { count: ids.length, width: 8 }, async (connection, at) => {
      const { session, file } = await this.untilCompleted(connection, ids[at]);
      endedAt = Math.max(endedAt, Date.parse(session.completedAt));
      files.push({ ...file, uploadId: ids[at] });
    });
    return { seconds: (endedAt - startedAt) / 1000, cpu, files };
  }
}
