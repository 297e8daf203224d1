/** Which files a route takes. The browser asks so as to refuse early, and the server decides. */
import { CONTENT_TYPES, contentTypeOf } from '../content-type.ts';

export interface RouteRules {
  /** As in an input's `accept`: `image/*`, `application/pdf` or `.docx`. */
  types?: string[];
  /** In bytes. */
  maxSize?: number;
  maxFiles?: number;
  /** Whether whoever sent a file may delete it again. */
  canRemove: boolean;
}

export type FileFault = 'type' | 'size' | 'empty';

interface DescribedFile {
  name: string;
  size: number;
  type?: string;
}

/** Their types start with `image/`, but nobody who asks for images means these. */
const DESIGN_TYPES = ['psd', 'sketch', 'fig'].map((extension) => CONTENT_TYPES[extension]);

function matches(rule: string, name: string, type: string): boolean {
  if (rule.endsWith('/*')) return type.startsWith(rule.slice(0, -1)) && !DESIGN_TYPES.includes(type);
  if (!rule.startsWith('.')) return type === rule;
  // `.jpg` also means `.jpeg`, but `.txt` does not mean `.log`.
  return name.endsWith(rule) || (type === contentTypeOf(rule) && type !== 'text/plain');
}

/** The name counts for more than the declared type, as it does when Stowage corrects a type. */
export function hasAllowedType({ types }: RouteRules, file: Omit<DescribedFile, 'size'>): boolean {
  const name = file.name
    .toLowerCase()
    .replace(/(?<![\s.])[\s.]+$/, '')
    .replace(/\.(?:jfif|jpe)$/, '.jpg');
  const type = contentTypeOf(name) ?? file.type?.toLowerCase().split(';')[0]?.trim() ?? '';
  return types?.some((rule) => matches(rule, name, type)) ?? true;
}

export function faultOf(rules: RouteRules, file: DescribedFile): FileFault | undefined {
  if (!hasAllowedType(rules, file)) return 'type';
  if (file.size === 0) return 'empty';
  return file.size > (rules.maxSize ?? Number.POSITIVE_INFINITY) ? 'size' : undefined;
}

function extensionsOf(rule: string): string[] {
  return Object.entries(CONTENT_TYPES).flatMap(([extension, type]) =>
    matches(rule, `.${extension}`, type) ? `.${extension}` : [],
  );
}

/** For a file input. It names the extensions too, since some systems do not know that HEIC is an image. */
export function acceptOf({ types }: RouteRules): string | undefined {
  return types && [...new Set([...types, ...types.flatMap(extensionsOf)])].join(',');
}

/** For a hint: `image`, `video` or `audio` for a whole kind, and otherwise an extension such as `PDF`. */
export function typeNamesOf({ types = [] }: RouteRules): string[] {
  const nameOf = (rule: string): string => {
    if (rule.endsWith('/*')) return rule.slice(0, -2);
    const extension = rule.startsWith('.') ? rule : extensionsOf(rule)[0];
    return extension?.slice(1).toUpperCase() ?? rule;
  };
  return [...new Set(types.map(nameOf))];
}

export const SIZE_UNITS = { GB: 1024 ** 3, MB: 1024 ** 2, KB: 1024 };

function sizeText(bytes: number): string {
  const [unit, size] = Object.entries(SIZE_UNITS).find(([, size]) => bytes >= size) ?? ['bytes', 1];
  return `${Math.floor((bytes / size) * 100) / 100} ${unit}`;
}

export function describeFault(rules: RouteRules, fault: FileFault | 'count'): string {
  if (fault === 'empty') return 'The file is empty.';
  if (fault === 'size') return `The file is too large. The limit is ${sizeText(rules.maxSize ?? 0)}.`;
  if (fault === 'count') return `There are too many files. The limit is ${rules.maxFiles}.`;
  return `Only ${new Intl.ListFormat('en').format(typeNamesOf(rules))} files are accepted.`;
}
