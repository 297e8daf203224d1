/** PDFium runs as WebAssembly with no file system, network or JavaScript, so a PDF can reach nothing outside itself. */
import { readFile } from 'node:fs/promises';
import { type PDFiumDocument, PDFiumLibrary } from '@hyzyla/pdfium';
import { lazy } from '../../../platform/lazy.ts';
import { builtFile } from '../../../platform/package-root.ts';
import { checkPage, checkRoomForFile, fromRgba, type Picture, pixelsOf } from './picture.ts';
import { type Input, MIB, NoPictureError } from './protocol.ts';

/** 144 dots an inch. */
const USUAL_SCALE = 2;
const LIBRARY_BYTES = 30 * MIB;

const loadLibrary = lazy(async () =>
  PDFiumLibrary.init({ wasmBinary: new Uint8Array(await readFile(builtFile('server/pdfium.wasm'))).buffer }),
);

/** One document is open at a time. */
let current: PDFiumDocument | undefined;

export async function openPdf(input: Input, pageNumber: number): Promise<Picture> {
  checkRoomForFile(input, 2);
  const [library, bytes] = await Promise.all([loadLibrary(), readFile(input.path)]);
  current?.destroy();
  current = undefined;
  current = await library.loadDocument(bytes).catch((error: Error) => {
    throw /password/i.test(error.message)
      ? new NoPictureError('This PDF is protected by a password.')
      : error;
  });
  const pages = current.getPageCount();
  checkPage(pageNumber, pages);
  // Or a form would show without what was typed into it.
  current.initializeFormFields();
  const page = current.getPage(pageNumber - 1);
  const { originalWidth, originalHeight } = page.getOriginalSize();
  return {
    width: Math.max(1, Math.round(originalWidth)),
    height: Math.max(1, Math.round(originalHeight)),
    hasAlpha: false,
    pages,
    usualScale: USUAL_SCALE,
    memory: (drawn) => LIBRARY_BYTES + input.size * 2 + pixelsOf(drawn) * 8,
    load: async (drawn) => fromRgba(await page.render({ ...drawn, renderFormFields: true })).removeAlpha(),
  };
}
