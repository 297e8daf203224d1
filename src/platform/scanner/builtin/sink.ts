/**
 * Takes one file's bytes in order. Sinks nest as archives do: a gzip sink writes to a sink for its content,
 * which writes to a tar sink, and so on. One that meets bytes it cannot read ignores the rest.
 */
export interface Sink {
  /** The chunk's memory is reused once this resolves. */
  write(chunk: Buffer): Promise<void>;
  end(): Promise<void>;
  /** Frees what it holds. Its maker always calls this, whether or not it ended. */
  close(): void;
}

/** Makes the sink for a file inside an archive. */
export type OpenEntry = (name: string) => Sink;
