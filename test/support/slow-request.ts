import { type IncomingHttpHeaders, request } from 'node:http';

export interface RawReply {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
  // biome-ignore lint/suspicious/noExplicitAny: parsed JSON
  body: any;
}

/** A request whose body the test sends piece by piece, with any headers, on a connection of its own. */
export function openRequest(method: string, url: string, headers: Record<string, string | number> = {}) {
  const outgoing = request(url, { method, headers, agent: false });
  const reply = new Promise<RawReply>((resolve, reject) => {
    outgoing.on('error', reject).on('response', async (incoming) => {
      const text = Buffer.concat(await incoming.toArray().catch(() => [])).toString();
      const isJson = incoming.headers['content-type']?.startsWith('application/json') && text !== '';
      resolve({
        status: incoming.statusCode as number,
        headers: incoming.headers,
        text,
        body: isJson ? JSON.parse(text) : undefined,
      });
    });
  });
  reply.catch(() => {});
  return {
    reply,
    write: (bytes: Buffer | string) => new Promise((resolve) => outgoing.write(bytes, resolve)),
    end(bytes?: Buffer | string) {
      outgoing.end(bytes);
      return reply;
    },
    cut: () => void outgoing.destroy(),
  };
}

export const BOUNDARY = 'test-boundary';
export const FORM_TYPE = `multipart/form-data; boundary=${BOUNDARY}`;

/** A multipart body with each part's headers exactly as given. */
export function rawForm(parts: [headers: string, content: Buffer | string][]) {
  const pieces = parts.flatMap(([headers, content]) => [
    `--${BOUNDARY}\r\nContent-Disposition: form-data; ${headers}\r\n\r\n`,
    content,
    '\r\n',
  ]);
  return Buffer.concat([...pieces, `--${BOUNDARY}--\r\n`].map((piece) => Buffer.from(piece)));
}
