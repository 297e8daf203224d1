import { type Logger, pino } from 'pino';

export type { Logger };
export type LogLevel = 'debug' | 'info' | 'warn' | 'error' | 'silent';

let latest = { at: 0, text: '' };

/** A busy server logs several lines in a millisecond, and formatting the time is a third of each one's cost. */
function timestamp(): string {
  if (latest.at !== Date.now()) latest = { at: Date.now(), text: pino.stdTimeFunctions.isoTime() };
  return latest.text;
}

/** JSON lines on standard error, or readable lines when that is a terminal. */
export async function createLogger(level: LogLevel): Promise<Logger> {
  const options = {
    level,
    base: undefined,
    timestamp,
    formatters: { level: (label: string) => ({ level: label }) },
  };
  if (!process.stderr.isTTY) return pino(options, batchedStandardError());
  const { default: pretty } = await import('pino-pretty');
  return pino(
    options,
    pretty({ destination: 2, sync: true, singleLine: true, translateTime: 'SYS:HH:MM:ss' }),
  );
}

const MAX_UNREAD_BYTES = 8 * 1024 * 1024;

/** One write for each turn of the event loop. Lines are dropped when nobody reads them, to bound memory. */
function batchedStandardError(): { write(line: string): void } {
  let lines = '';
  const flush = (): void => {
    if (lines !== '' && process.stderr.writableLength < MAX_UNREAD_BYTES) process.stderr.write(lines);
    lines = '';
  };
  process.on('exit', flush);
  // A full disk or a closed pipe under the log must not stop the service.
  process.stderr.on('error', () => {});
  return {
    write(line: string): void {
      if (lines === '') setImmediate(flush);
      lines += line;
    },
  };
}
