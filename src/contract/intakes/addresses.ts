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

/**
 * Reads what people paste: addresses apart by commas, semicolons, spaces or lines, the `Name <address>` of a mail
 * program, `mailto:` links and rows of a spreadsheet. Words on a line that also holds an address are names.
 */
export function parseAddressList(pasted: string): AddressList {
  const addresses = new Set<string>();
  const invalid = new Set<string>();
  for (const line of pasted.split(/[\r\n]+/)) {
    const words = line.split(/[\s,;<>()[\]"“”，；、\p{Cf}]+/u).filter((word) => word.includes('@'));
    if (words.length === 0 && /[^\s,;]/.test(line)) invalid.add(line.trim());
    for (const word of words) {
      const bare = word.replace(/^mailto:([^?]*).*/i, '$1').replace(/^'(.*)'$/, '$1');
      const address = normalizeAddress(bare.replace(/[.:]$/, ''));
      if (isAddress(address)) addresses.add(address);
      else invalid.add(word);
    }
  }
  return { addresses: [...addresses], invalid: [...invalid] };
}
