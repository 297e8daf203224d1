import { errorCode, errorMessage } from '../platform/failures.ts';

/** Escapes what a terminal would act on, or what would reorder the line. The escapes are also valid in JSON. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function printLine(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

export function printNote(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2).split('\n').map(printable).join('\n')}\n`);
}

/** A command finishes its work even if its output cannot be written. A reader that left, as `head` does, is no failure. */
export function surviveOutputErrors(): void {
  process.stderr.on('error', () => {});
  process.stdout
    .on('error', () => {})
    .once('error', (error) => {
      // EOF is Windows' other word for a closed pipe.
      if (['EPIPE', 'EOF'].includes(errorCode(error) ?? '')) return;
      printNote(`stowage: Cannot write the output (${errorMessage(error)}).`);
      process.exitCode = 1;
    });
}
