// The visitor's page runs this file, so it imports no schema library.

const LOCAL_PART = /^[\p{L}\p{M}\p{N}!#$%&'*+/=?^_`{|}~-]+$/u;
const DOMAIN_LABEL = /^[\p{L}\p{M}\p{N}-]{1,63}$/u;

/** Addresses are stored and matched in this form. */
export function normalizeAddress(typed: string): string {
  return typed.trim().toLowerCase().normalize('NFC');
}

/** One plain mailbox, with nothing in it that a mail header would read as a second. */
export function isAddress(text: string): boolean {
  if (text.length > 254) return false;
  const [local = '', domain = '', ...rest] = text.split('@');
  const labels = domain.split('.');
  return (
    rest.length === 0 &&
    local.split('.').every((part) => LOCAL_PART.test(part)) &&
    labels.length > 1 &&
    labels.every((label) => DOMAIN_LABEL.test(label))
  );
}

export interface AddressList {
  /** Normalized, each once, in the order given. */
  addresses: string[];
  /** What was meant as an address, but is none. */
  invalid: string[];
}

const SEPARATOR = /[\t,;，；、]/u;
/** Such as `b.example.com` or `c(at)example.com`. */
const NEAR_ADDRESS = /^\S+\.\p{L}{2,}$|[([ ]at[)\] ].*\./iu;

/** Drops what plainly is no address: the name in `Name <address>`, a remark in brackets, a heading such as `To:`. */
function withoutNames(line: string): string {
  return line
    .replace(/["“][^"“”]*["”] *(?=<)/g, '')
    .replace(/^[\p{L} -]+: /u, '')
    .replace(
      /(?<![^\t,;<>()[\]])([^\t,;<>()[\]]*)(?:[<(]|\[(?=mailto:))([^<>()[\]]*@[^<>()[\]]*)[>)\]]/g,
      (_, before: string, inside: string) => {
        const addressesBefore = /^.*@\S*/.exec(before)?.[0] ?? '';
        return `${addressesBefore}${addressesBefore && ','}${inside},`;
      },
    )
    .replace(/ \([^()@]*\)(?=$|[\t,;])/g, '');
}

/** Words that touch one without an `@` stay together: `first last@example.com` is not `last@example.com`. */
function entriesOf(cell: string): string[] {
  const entries: string[] = [];
  const words = cell.split(/[\s<>"“”\p{Cf}]+/u).filter(Boolean);
  for (const [at, word] of words.entries()) {
    const isApart = at === 0 || (word.includes('@') && words[at - 1]?.includes('@'));
    entries.push(isApart ? word : `${entries.pop()} ${word}`);
  }
  return entries;
}

/** Rows of a spreadsheet or a CSV file have one address each, and other columns. */
function isTable(lines: string[]): boolean {
  const widths = lines.map((line) => line.replace(/"[^"]*"/g, '').split(SEPARATOR).length);
  return lines.length > 1 && new Set(widths).size === 1 && lines.every((line) => line.split('@').length <= 2);
}

/**
 * Reads what people paste: addresses apart by commas, semicolons, spaces or lines, the `Name <address>` of a mail
 * program, `mailto:` links and rows of a spreadsheet. Whatever else might have been meant as an address is reported.
 */
export function parseAddressList(pasted: string): AddressList {
  const addresses = new Set<string>();
  const invalid = new Set<string>();
  const lines = pasted.split(/[\r\n]+/).filter((line) => line.trim());
  const hasColumns = isTable(lines);
  for (const line of lines) {
    // Outlook writes `Last, First <address>; …` without quotes.
    const unquoted = line.replace(/(^|;) *[^@.,;<>"]+,(?=[^@,;<>"]+<)/g, '$1');
    const isRow = line.includes('@') && (hasColumns || line.includes('\t'));
    for (const entry of withoutNames(unquoted).split(SEPARATOR).flatMap(entriesOf)) {
      const bare = entry
        .replace(/^\[|\]$/g, '')
        .replace(/^mailto:([^? ]*)\S*$/i, '$1')
        .replace(/^'(.*)'$/, '$1');
      const address = normalizeAddress(bare.replace(/[.:]$/, ''));
      if (isAddress(address)) addresses.add(address);
      else if (entry.includes('@') || NEAR_ADDRESS.test(entry) || (!isRow && /[\p{L}\p{N}]/u.test(entry)))
        invalid.add(entry);
    }
  }
  return { addresses: [...addresses], invalid: [...invalid] };
}
