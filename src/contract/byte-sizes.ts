const UNIT_POWERS: Record<string, number> = { '': 0, k: 1, m: 2, g: 3, t: 4 };

/** Reads `1048576`, `512MiB` or `1.5 GB`. Every unit is binary, as in "50 MB = 52,428,800 bytes". */
export function parseByteSize(text: string): number | undefined {
  const match = /^(\d+)(?:(\.\d+)?\s*(?:([kmgt])i?b?)|\s*b)?$/i.exec(text.trim());
  if (!match) return undefined;
  const power = UNIT_POWERS[(match[3] ?? '').toLowerCase()] ?? 0;
  const bytes = Math.round(Number(`${match[1]}${match[2] ?? ''}`) * 1024 ** power);
  return Number.isSafeInteger(bytes) ? bytes : undefined;
}

/** An exact count for messages, such as `52,428,800 bytes`. */
export function exactBytes(bytes: number): string {
  return `${bytes.toLocaleString('en-US')} ${bytes === 1 ? 'byte' : 'bytes'}`;
}
