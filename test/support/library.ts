import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { type Entry, fromBuffer, type Options, type ZipFile } from 'yauzl';
import { Client, type Content, send } from './client.ts';
import type { Dashboard } from './dashboard.ts';

type Query = Record<string, string | number>;

/** Each entry of an archive by its name. */
export async function unzip(bytes: Buffer) {
  const zip = await promisify<Buffer, Options, ZipFile>(fromBuffer)(bytes, { strictFileNames: true });
  const entries: Entry[] = [];
  await new Promise((resolve, reject) =>
    zip
      .on('entry', (entry) => entries.push(entry))
      .on('end', resolve)
      .on('error', reject),
  );
  const contents: Record<string, Buffer> = {};
  for (const entry of entries) {
    expect(contents).not.toHaveProperty([entry.fileName]);
    contents[entry.fileName] = await buffer(
      await promisify<Entry, NodeJS.ReadableStream>(zip.openReadStream).call(zip, entry),
    );
  }
  return contents;
}

/** A file's path inside its project. */
export function innerPath({ path }: { path: string }) {
  return path.split('/').slice(4).join('/');
}

/** A project of one test's own, filled through the API and read through the dashboard's routes. */
export class Library {
  readonly client: Client;

  constructor(
    readonly owner: Dashboard,
    readonly projectId: string,
  ) {
    this.client = new Client(owner.stowage.url, { ...owner.client, projectId });
  }

  static async create(owner: Dashboard, name = 'Library') {
    return new Library(owner, (await owner.post('/projects', { name })).body.project.id);
  }

  /** Gives the file object. */
  async upload(path: string, content: Content = 'hello', fields: Record<string, unknown> = {}) {
    const { session, file } = await this.client.upload(path, content, fields);
    expect(session.status, session.failureReason).toBe('COMPLETED');
    return file;
  }

  /** Many files, each holding its own path. */
  async fill(paths: string[]) {
    const before = (await this.files()).length;
    for (let at = 0; at < paths.length; at += 10) {
      const reply = await this.client.direct(paths.slice(at, at + 10).map((path) => [path, path]));
      expect(reply.status, reply.body.message).toBe(202);
    }
    await expect.poll(async () => (await this.files()).length, { interval: 200 }).toBe(before + paths.length);
  }

  /** Every page of a list. */
  async list(path: string, query: Query = {}) {
    const items = [];
    for (let cursor = ''; cursor !== null; ) {
      const params = Object.entries({ projectId: this.projectId, limit: 200, ...query, cursor });
      const { status, body } = await this.owner.get(
        `${path}?${new URLSearchParams(params.map(([name, value]) => [name, `${value}`]))}`,
      );
      expect(status, body.message).toBe(200);
      items.push(...body.items);
      cursor = body.nextCursor;
    }
    return items;
  }

  files(query?: Query) {
    return this.list('/files', query);
  }

  async paths(query?: Query) {
    return (await this.files(query)).map(innerPath).sort();
  }

  /** The folder at a path, or undefined. */
  async folder(path: string) {
    let folder: ReturnType<typeof JSON.parse>;
    for (const name of path.split('/')) {
      folder = (await this.list('/folders', folder ? { parentId: folder.id } : {})).find(
        (other) => other.name === name,
      );
      if (!folder) return undefined;
    }
    return folder;
  }

  /** Waits until no folder has work owed. */
  settled() {
    const status = () => this.owner.get(`/folders/status?projectId=${this.projectId}`);
    return expect.poll(async () => (await status()).body).toEqual({ isSettling: false });
  }

  async archive(request: object) {
    const { status, body } = await this.owner.post('/files/archive', request);
    expect(status, body.message).toBe(200);
    return unzip((await send(body.archive.url)).bytes);
  }

  /** The keys of the blobs that its files and their pictures hold now. */
  async blobKeys(): Promise<string[]> {
    const mine = `from files where project_id = '${this.projectId}'`;
    const rows = await this.owner.stowage.sql(
      `select blob_key ${mine} union all select blob_key from derivatives where file_id in (select id ${mine})`,
    );
    return rows.flatMap((row) => (row.blob_key as string | null) ?? []);
  }

  /** Waits until, of these blobs, just so many are left in the store. */
  expectBlobsLeft(keys: string[], count: number) {
    return expect
      .poll(async () => (await this.owner.stowage.blobs()).filter((key) => keys.includes(key)).length)
      .toBe(count);
  }
}
