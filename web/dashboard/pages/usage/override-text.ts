import { parseByteSize } from '../../../../src/contract/byte-sizes.ts';
import {
  formatLimit,
  LIMIT_NAMES,
  LIMITS,
  type LimitName,
} from '../../../../src/contract/dashboard/limit-labels.ts';
import type { FieldProblem } from '../../../../src/contract/errors.ts';
import type { LimitOverrides } from '../../../../src/contract/plans.ts';
import { formatCount } from '../../../ui/index.ts';

export type OverrideTexts = Record<LimitName, string>;

/** As a sentence names them. */
export const LIMIT_LABELS = Object.fromEntries(
  LIMIT_NAMES.map((name) => [name, LIMITS[name].label.toLowerCase()]),
) as OverrideTexts;

/** Undefined when the text is not a limit. */
function parseLimit(name: LimitName, text: string): number | null | undefined {
  if (/^unlimited$/i.test(text)) return name === 'maxFileSize' ? undefined : null;
  // Only commas that group thousands: "1,5 GB" must not become 15 GB.
  const plain = text.replace(/,(?=\d{3}(\D|$))/g, '');
  const number = /^\d+$/.test(plain) ? Number(plain) : undefined;
  if (!LIMITS[name].bytes) return number;
  // Whoever types "100" means megabytes or gigabytes, and 100 bytes would stop every upload.
  return number && number < 1024 ** 2 ? undefined : parseByteSize(plain);
}

/** Overrides as a form shows them: rounded only where that reads back as the same value. */
export function overridesToTexts(overrides: LimitOverrides): OverrideTexts {
  const entries = LIMIT_NAMES.map((name) => {
    const value = overrides[name];
    if (value === undefined) return [name, ''];
    const text = formatLimit(name, value);
    return [name, value === null || parseLimit(name, text) === value ? text : `${formatCount(value)} B`];
  });
  return Object.fromEntries(entries);
}

export function textsToOverrides(
  texts: OverrideTexts,
  member = 'overrides',
): {
  overrides: LimitOverrides;
  problems: FieldProblem[];
} {
  const overrides: LimitOverrides = {};
  const problems: FieldProblem[] = [];
  for (const name of LIMIT_NAMES) {
    const text = texts[name].trim();
    if (text === '') continue;
    const value = parseLimit(name, text);
    if (value !== undefined) Object.assign(overrides, { [name]: value });
    else {
      const expected = LIMITS[name].bytes ? 'a size with its unit, such as 500 MB' : 'a whole number';
      const message = `Give ${expected}${name === 'maxFileSize' ? ', up to 5 GB' : ', or “unlimited”'}.`;
      problems.push({ field: `${member}.${name}`, message });
    }
  }
  return { overrides, problems };
}
