import { printableName } from './entry-names.ts';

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
