import { splitList as splitAtSeparators } from '../../src/contract/origins.ts';

/** Splits a pasted list: lines, commas, semicolons, spaces, or a quoted array copied from code. */
export function splitList(text: string): string[] {
  return splitAtSeparators(text)
    .map((item) => item.replace(/^\[?["'`]|["'`]\]?$|^[[\]]$/g, ''))
    .filter(Boolean);
}

/** Also understands a mail client's `"Surname, Name" <address>`, dropping the names. */
export function splitEmails(text: string): string[] {
  return text
    .replace(/"[^"@]*"/g, ' ')
    .split(/[\n,;]+/)
    .flatMap((entry) => {
      const words = splitList(entry.replace(/[<>()]|mailto:/gi, ' '));
      const addresses = words.filter((word) => word.includes('@'));
      // An entry without any address stays, so that the field can say what is wrong with it.
      return addresses.length > 0 ? addresses.map((address) => address.toLowerCase()) : words;
    });
}
