import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { extensionOf, FILE_TYPES } from '../../src/contract/file-types.ts';
import { checkReply } from './openapi.ts';

export type Content = Buffer | string;
export type Reply = Awaited<ReturnType<typeof replyOf>>;

export function typeOf(filename: string) {
  const extension = extensionOf(filename);
  return extension ? FILE_TYPES[extension].mime : 'application/octet-stream';
}

/** A response, read whole. `body` is its JSON, if it has any. */
export async function replyOf(response: Response) {
  const bytes = Buffer.from(await response.arrayBuffer());
  const isJson = response.headers.get('content-type')?.startsWith('application/json;') && bytes.length > 0;
  return {
    status: response.status,
    headers: response.headers,
    bytes,
    body: isJson ? JSON.parse(bytes.toString()) : undefined,
  };
}

export async function send(url: string, init?: RequestInit) {
  return replyOf(await fetch(url, init));
}

/** A request to the API. Every reply is checked against the OpenAPI document. */
export async function callApi(
  baseUrl: string,
  method: string,
  path: string,
  body?: unknown,
  headers: Record<string, string> = {},
) {
  const isJson = body !== undefined && !(body instanceof FormData) && !Buffer.isBuffer(body);
  const reply = await send(`${baseUrl}/api/v1${path}`, {
    method,
    headers: { ...(isJson && { 'content-type': 'application/json' }), ...headers },
    body: isJson ? JSON.stringify(body) : (body as BodyInit | undefined),
  });
  await checkReply(baseUrl, method, `/api/v1${path}`, reply.status, reply.body);
  return reply;
}

/** Asserts the flat error shape, with this status and code, and a message that matches. */
export function expectError(
  reply: Pick<Reply, 'status' | 'body'>,
  status: number,
  code: string,
  message: RegExp | string = /./,
) {
  expect({ status: reply.status, ...reply.body }).toMatchObject({
    status,
    error: code,
    requestId: expect.any(String),
  });
  expect(reply.body.message).toMatch(message);
}

/** The key routes, as an application would call them. */
export class Client {
  workspaceId: string;
  projectId: string;
  apiKey: string;

  constructor(
    readonly baseUrl: string,
    ids: { workspaceId: string; projectId: string; apiKey: string },
  ) {
    ({ workspaceId: this.workspaceId, projectId: this.projectId, apiKey: this.apiKey } = ids);
  }

  call(method: string, path: string, body?: unknown, headers: Record<string, string> = {}) {
    return callApi(this.baseUrl, method, path, body, { authorization: `Bearer ${this.apiKey}`, ...headers });
  }

  get(path: string) {
    return this.call('GET', path);
  }

  delete(path: string) {
    return this.call('DELETE', path);
  }

  /** By default, a session for the five bytes `hello` in `a.txt`. */
  createSession(fields: Record<string, unknown> = {}, headers?: Record<string, string>) {
    const filename = fields.filename ?? 'a.txt';
    const body = {
      projectId: this.projectId,
      filename,
      contentType: typeOf(String(filename)),
      size: 5,
      ...fields,
    };
    return this.call('POST', '/uploads/session', body, headers);
  }

  /** The body of a session that must be created. */
  async session(fields: Record<string, unknown> = {}) {
    const reply = await this.createSession(fields);
    expect(reply.status, reply.body.message).toBe(201);
    return reply.body;
  }

  put(
    uploadUrl: string,
    content: Content = 'hello',
    contentType = 'text/plain',
    headers: Record<string, string> = {},
  ) {
    return send(uploadUrl, {
      method: 'PUT',
      body: Buffer.from(content),
      headers: { 'content-type': contentType, ...headers },
    });
  }

  complete(uploadId: string) {
    return this.call('POST', '/uploads/complete', { uploadId });
  }

  async status(uploadId: string) {
    return (await this.get(`/uploads/session/${uploadId}`)).body.session?.status;
  }

  /** A direct upload of `[filename, content, type?]` parts; the fields come after them. */
  direct(
    files: [string, Content, string?][],
    fields: Record<string, string> = {},
    headers?: Record<string, string>,
  ) {
    const form = new FormData();
    for (const [name, content, type] of files)
      form.append('file', new Blob([content], { type: type ?? typeOf(name) }), name);
    for (const [name, value] of Object.entries({ projectId: this.projectId, ...fields }))
      form.append(name, value);
    return this.call('POST', '/uploads/direct', form, headers);
  }

  fromUrl(url: string, fields: Record<string, unknown> = {}, headers?: Record<string, string>) {
    return this.call('POST', '/uploads/url', { projectId: this.projectId, url, ...fields }, headers);
  }

  /** An upload from a URL, to its verdict. */
  async uploadFromUrl(url: string, fields: Record<string, unknown> = {}) {
    const reply = await this.fromUrl(url, fields);
    expect(reply.status, reply.body.message).toBe(202);
    return this.settled(reply.body.uploadId);
  }

  /** Polls until the session has ended, and gives `{ session, file? }`. */
  async settled(uploadId: string, timeoutMs = 100_000) {
    const deadline = Date.now() + timeoutMs;
    for (let wait = 10; ; wait = Math.min(wait * 1.5, 250)) {
      const { body } = await this.get(`/uploads/session/${uploadId}`);
      if (['COMPLETED', 'FAILED', 'CANCELLED'].includes(body.session?.status)) return body;
      if (Date.now() > deadline) throw new Error(`The upload did not settle: ${JSON.stringify(body)}`);
      await sleep(wait);
    }
  }

  /** The whole CDN flow, to its verdict. */
  async upload(filename = 'a.txt', content: Content = 'hello', fields: Record<string, unknown> = {}) {
    const { uploadId, uploadUrl } = await this.session({
      filename,
      size: Buffer.byteLength(content),
      ...fields,
    });
    const put = await this.put(uploadUrl, content, String(fields.contentType ?? typeOf(filename)));
    expect(put.status, put.body?.message).toBe(200);
    expect((await this.complete(uploadId)).status).toBe(202);
    return this.settled(uploadId);
  }

  /** The whole direct flow, to its verdict. */
  async uploadDirect(filename = 'a.txt', content: Content = 'hello', fields: Record<string, string> = {}) {
    const reply = await this.direct([[filename, content]], fields);
    expect(reply.status, reply.body.message).toBe(202);
    return this.settled(reply.body.uploadId);
  }
}
