import { once } from 'node:events';
import { connect, type Socket } from 'node:net';

const READ_BUFFER = Buffer.allocUnsafeSlow(1024 * 1024);
const KEPT_BODY_BYTES = 16 * 1024;

export interface Answer {
  status: number;
  head: string;
  length: number;
  /** Only of a short reply. */
  text: string;
}

export interface Call {
  headers?: Record<string, string | number>;
  body?: Buffer[];
}

/**
 * The cheapest HTTP client that will do: one kept-alive socket, and replies counted rather than kept. The load
 * shares its cores with the server under test, and `fetch` would cost more than that server does.
 */
export class Connection {
  readonly #socket: Socket;
  #head = '';
  #answer: Answer | undefined;
  #unread = 0;
  #settle: { resolve(answer: Answer): void; reject(error: Error): void } | undefined;

  private constructor(port: number) {
    const callback = (length: number): boolean => {
      this.#read(READ_BUFFER.subarray(0, length));
      return true;
    };
    this.#socket = connect({
      port,
      host: '127.0.0.1',
      noDelay: true,
      onread: { buffer: READ_BUFFER, callback },
    });
    this.#socket.on('error', () => {});
    this.#socket.on('close', () => this.#settle?.reject(new Error('The server closed the connection.')));
  }

  static async open(port: number): Promise<Connection> {
    const connection = new Connection(port);
    await once(connection.#socket, 'connect');
    return connection;
  }

  /** Rejects unless the status is 2xx: a benchmark of errors measures nothing. */
  async send(method: string, url: string, { headers = {}, body = [] }: Call = {}): Promise<Answer> {
    const pathStart = url.indexOf('/', 'http://'.length);
    let head = `${method} ${url.slice(pathStart)} HTTP/1.1\r\nHost: ${url.slice('http://'.length, pathStart)}\r\n`;
    for (const [name, value] of Object.entries(headers)) head += `${name}: ${value}\r\n`;
    if (method !== 'GET') head += `Content-Length: ${body.reduce((sum, piece) => sum + piece.length, 0)}\r\n`;

    const answer = await new Promise<Answer>((resolve, reject) => {
      this.#settle = { resolve, reject };
      this.#socket.cork();
      for (const piece of [`${head}\r\n`, ...body]) this.#socket.write(piece);
      this.#socket.uncork();
    });
    if (answer.status >= 300) throw new Error(`${method} ${url} gave ${answer.status}: ${answer.text}`);
    return answer;
  }

  close(): void {
    this.#socket.destroy();
  }

  #read(received: Buffer): void {
    let bytes = received;
    if (this.#answer === undefined) {
      const seen = this.#head.length;
      this.#head += bytes.toString('latin1', 0, 2048);
      const end = this.#head.indexOf('\r\n\r\n');
      if (end < 0) return;
      const head = this.#head.slice(0, end);
      this.#unread = Number(/content-length: (\d+)/i.exec(head)?.[1] ?? 0);
      this.#answer = { status: Number(head.slice(9, 12)), head, length: this.#unread, text: '' };
      this.#head = '';
      bytes = bytes.subarray(end + 4 - seen);
    }
    if (this.#answer.length <= KEPT_BODY_BYTES) this.#answer.text += bytes.toString();
    this.#unread -= bytes.length;
    if (this.#unread > 0) return;
    const answer = this.#answer;
    this.#answer = undefined;
    this.#settle?.resolve(answer);
  }
}

/** Runs `count` tasks over `width` connections, each starting as the last one ends. Resolves to seconds. */
export async function drive(
  port: number,
  { count, width }: { count: number; width: number },
  task: (connection: Connection, index: number) => Promise<unknown>,
): Promise<number> {
  const connections = await Promise.all(Array.from({ length: width }, () => Connection.open(port)));
  let next = 0;
  const startedAt = performance.now();
  try {
    await Promise.all(
      connections.map(async (connection) => {
        while (next < count) await task(connection, next++);
      }),
    );
    return (performance.now() - startedAt) / 1000;
  } finally {
    for (const connection of connections) connection.close();
  }
}
