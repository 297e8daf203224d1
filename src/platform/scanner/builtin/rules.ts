// What the built-in scanner refuses by a file's name, and how it says what it found.

/** What a disguised program pretends to be. */
const DECOYS =
  'pdf|docx?|xlsx?|pptx?|rtf|od[tsp]|txt|csv|html?|jpe?g|png|gif|bmp|tiff?|webp|heic|svg|mp[34]|m4[av]|wav|avi|mov|mkv|mpe?g|wmv|zip|rar|7z';
/** Extensions that mean a program whatever the bytes are. */
const LAUNCHERS = 'exe|scr|pif|cpl|msi|bat|cmd|ps1|vbs|vbe|jse|wsf|hta';
/** Extensions that ordinary files have too (`www.pdf.com`, `photo.png.bin`), so the bytes decide. */
const POSSIBLE_LAUNCHERS = 'com|bin|run|elf|out|app';

function doubleExtension(last: string): RegExp {
  // Padding pushes the real extension out of view, and Windows drops trailing dots and spaces.
  return new RegExp(String.raw`[^/\\]\.(?:${DECOYS})[\s._]*\.(?:${last})[\s.]*$`, 'i');
}

const DISGUISED = doubleExtension(LAUNCHERS);
const POSSIBLY_DISGUISED = doubleExtension(POSSIBLE_LAUNCHERS);
/** No file system allows a longer name, and the bound keeps the patterns quick. */
const LONGEST_NAME = 300;

export function isDisguisedProgram(name: string): boolean {
  return DISGUISED.test(name.slice(-LONGEST_NAME));
}

export function mayBeDisguisedProgram(name: string): boolean {
  return POSSIBLY_DISGUISED.test(name.slice(-LONGEST_NAME));
}

/** The Office formats that promise to hold no macros. */
export function isMacroFreeFormat(name: string): boolean {
  return /^\.(?:docx|xlsx|pptx)$/i.test(name.slice(-5));
}

export function isMacroPart(name: string): boolean {
  return /(?:^|[/\\])vbaProject\d*\.bin$/i.test(name);
}

/** Somebody else's text, made short and safe to quote in a message. */
export function printableName(name: string): string {
  const end = name.length > 100 ? `…${name.slice(-99)}` : name;
  return end.replace(/[\p{Cc}\p{Cf}\p{Cs}]/gu, '\ufffd');
}

/** Thrown to end a scan at the first thing found. The message is the sentence for the uploader. */
export class Finding extends Error {
  override name = 'Finding';
}

/** `entry` names a file inside the upload. Gzip need not record a name. */
function subject(entry: string | undefined): string {
  if (entry === undefined) return 'The file';
  return /^(?:\.\w*)?$/.test(entry)
    ? 'A file inside this one'
    : `"${printableName(entry)}", inside this file,`;
}

export const findings = {
  eicar: (entry?: string): Finding =>
    new Finding(`${subject(entry)} contains the EICAR antivirus test signature.`),
  blocked: (entry?: string): Finding => new Finding(`${subject(entry)} is on this service's blocklist.`),
  macros: (): Finding =>
    new Finding(
      'The file contains VBA macros, which a .docx, .xlsx or .pptx never should. Save it without macros and upload it again.',
    ),
  disguisedProgram: (entry: string): Finding =>
    new Finding(`${subject(entry)} is a program disguised by a double extension.`),
};
