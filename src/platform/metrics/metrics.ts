export interface Metrics {
  /** `route` is the pattern, never the URL. */
  request(method: string, route: string, status: number, seconds: number): void;
  bytesReceived(bytes: number): void;
  bytesSent(bytes: number): void;
  /** `outcome` is `completed` or a kind of failure. */
  processed(outcome: string, seconds: number): void;
  scanned(scanner: string, outcome: string): void;
}

const ignore = (): void => {};

export const noMetrics: Metrics = {
  request: ignore,
  bytesReceived: ignore,
  bytesSent: ignore,
  processed: ignore,
  scanned: ignore,
};
