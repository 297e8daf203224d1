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

const BYTE_UNITS = ['B', 'KB', 'MB', 'GB', 'TB', 'PB'];

/** Units are powers of 1,024, so that the default file size limit reads "50 MB". */
export function scaleBytes(bytes: number): { value: number; power: number; maximumFractionDigits: number } {
  let value = bytes;
  let power = 0;
  while (value >= 1023.5 && power < BYTE_UNITS.length - 1) {
    value /= 1024;
    power += 1;
  }
  return { value, power, maximumFractionDigits: value < 100 ? 1 : 0 };
}

export function formatBytes(bytes: number): string {
  const { value, power, maximumFractionDigits } = scaleBytes(bytes);
  return `${value.toLocaleString('en', { maximumFractionDigits })} ${BYTE_UNITS[power]}`;
}
