import { decodeText } from '../../../../decode-text.ts';

const MAX_MEGABYTES = 10;

/** The text of a chosen file. Throws an error that tells the member what to do. */
export async function readListFile(file: File): Promise<string> {
  if (file.size > MAX_MEGABYTES * 1024 ** 2)
    throw new Error(
      `${file.name} is larger than ${MAX_MEGABYTES} MB. Remove the columns that are not needed.`,
    );
  const bytes = new Uint8Array(await file.arrayBuffer());
  // Excel, Numbers and OpenDocument files are ZIP or OLE containers, whatever they are named.
  if (/^(80,75,3,4|208,207,17,224)$/.test(bytes.subarray(0, 4).join()))
    throw new Error(`${file.name} is a workbook. Save it as CSV, or copy its cells and paste them here.`);
  const text = await decodeText(bytes);
  if (!text.includes('@')) throw new Error(`${file.name} has no email addresses.`);
  return text;
}
