import { readFile } from 'node:fs/promises';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { errorCode, errorMessage, OperatorError } from '../../failures.ts';
import { Blocklist } from './blocklist.ts';
import { printableName } from './rules.ts';

/** A digest alone or first on its line: `sha256sum` output, ClamAV's `digest:size:name`, a CSV row. */
const LEADING_DIGEST = /^["'\\]?(?:sha-?256[:=]\s*)?([0-9a-f]+)(?:$|["'\s:,;#])/i;
/** As `openssl dgst` and the BSD tools print it. */
const TRAILING_DIGEST = /^SHA2?-?256 ?\(.*\) ?= ?([0-9a-f]+)$/i;
/** A comment, or nothing but the separators that a spreadsheet writes for an empty row. */
const NO_ENTRY = /^(?:#|;\s|\/\/|[\s,;"]*$)/;
/** Samples are often named by their digest, so the same one twice is still one. */
const SEVERAL_DIGESTS = /^["']?([0-9a-f]{64})["'\s,;]+(?!\1)[0-9a-f]{64}["']?(?:$|[\s,;])/i;
/** Digests are ASCII, so what an editor or a shell puts between their characters can go: marks, padding, DOS's Ctrl-Z. */
const INVISIBLE = /(?![\t\n\r])[\p{Cc}\p{Cf}]/gu;
const OTHER_DIGESTS: Record<number, string> = { 32: 'MD5', 40: 'SHA-1', 128: 'SHA-512' };

export async function readBlocklist(path: string): Promise<Blocklist> {
  const bytes = await readFile(path).catch((error: unknown) => {
    const cause = errorCode(error) === 'ENOENT' ? 'there is no such file' : errorMessage(error);
    throw new OperatorError(`STOWAGE_BLOCKLIST names ${path}, which cannot be read: ${cause}.`);
  });

  const digests: string[] = [];
  const lines = legacyHookDecode(bytes)
    .replace(INVISIBLE, '')
    .split(/\r+\n|[\r\n]/);
  for (const [index, untrimmed] of lines.entries()) {
    const line = untrimmed.replaceAll('\ufffd', ' ').trim();
    if (NO_ENTRY.test(line)) continue;
    const fault = (cause: string): OperatorError =>
      new OperatorError(
        `STOWAGE_BLOCKLIST (${path}), line ${index + 1}: "${printableName(line)}" ${cause}. ` +
          'Give one SHA-256 digest (64 hexadecimal digits) a line, or start the line with # to ignore it.',
      );

    const digest = (LEADING_DIGEST.exec(line) ?? TRAILING_DIGEST.exec(line))?.[1] ?? '';
    const other = OTHER_DIGESTS[digest.length];
    if (digest.length !== 64) throw fault(other ? `looks like ${other}` : 'is not a SHA-256 digest');
    // Reading only the first would silently let the others through.
    if (SEVERAL_DIGESTS.test(line)) throw fault('has several digests');
    digests.push(digest);
  }
  return Blocklist.of(digests);
}
