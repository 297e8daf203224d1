import { createHash, type Hash } from 'node:crypto';
import { closeSync, openSync } from 'node:fs';
import { hasAt } from '../../content-check/format.ts';
import { COMPOUND_FILE_SIGNATURE, programKind } from '../../content-check/programs.ts';
import { isTarHeader } from '../../content-check/tar-header.ts';
import { cleanVerdict, type EndsTarget, type ScanTarget, type ScanVerdict } from '../scanner.ts';
import type { Blocklist } from './blocklist.ts';
import { type ByteSource, chunksOf, endsSource, fileSource } from './byte-source.ts';
import { closedArchive } from './closed-archives.ts';
import { GZIP_SIGNATURE, GzipSink, gzipContentName } from './gzip.ts';
import { EICAR, PatternSearch, VBA_PROJECT } from './pattern-search.ts';
import {
  Finding,
  findings,
  isDisguisedProgram,
  isMacroFreeFormat,
  isMacroPart,
  mayBeDisguisedProgram,
} from './rules.ts';
import type { ScanBudget } from './scan-budget.ts';
import { TarSink } from './tar.ts';
import type { Sink } from './unpacking.ts';
import { InnerZipSink, unpackZip } from './zip.ts';

/** Enough to tell an archive or a program by. A disc image's signature comes last. */
const HEAD_BYTES = 40 * 1024;
const ZIP_ENTRY = 'PK\x03\x04';
const EMPTY_ZIP = 'PK\x05\x06';

export interface Scan {
  blocklist: Blocklist;
  budget: ScanBudget;
}

export async function scanFile(target: ScanTarget, scan: Scan): Promise<ScanVerdict> {
  const descriptor = openSync(target.path, 'r');
  try {
    return await judge(target, fileSource(descriptor, target.size), scan);
  } finally {
    closeSync(descriptor);
  }
}

/** The very same scan. Whatever came of it counts for nothing if it asked for a byte that was not there. */
export async function scanEnds(target: EndsTarget, scan: Scan): Promise<ScanVerdict | undefined> {
  const source = endsSource(target.ends, target.size);
  try {
    const verdict = await judge(target, source, scan);
    return source.fellShort ? undefined : verdict;
  } catch (error) {
    if (source.fellShort) return undefined;
    throw error;
  }
}

async function judge(target: Omit<ScanTarget, 'path'>, source: ByteSource, scan: Scan): Promise<ScanVerdict> {
  const inspector = new FileInspector(scan, { name: `.${target.extension}`, depth: 0, source });
  try {
    if (scan.blocklist.has(Buffer.from(target.sha256, 'hex'))) throw findings.blocked();
    for (const chunk of chunksOf(source, 0, source.size)) {
      await inspector.write(chunk);
      if (target.lacksSignature && inspector.onlySearches) break;
    }
    await inspector.end();
    return cleanVerdict(scan.budget.gaps);
  } catch (error) {
    if (error instanceof Finding) return { outcome: 'malware', reason: error.message };
    throw error;
  } finally {
    inspector.close();
  }
}

interface Place {
  name: string;
  /** How many archives lie around it. */
  depth: number;
  /** Whether it is a part of a .docx, .xlsx or .pptx. */
  isOfficePart?: boolean;
  /** Only the upload itself can be read again, at any position. */
  source?: ByteSource;
}

/** Applies every rule to one file, the upload or one inside it, and to whatever that file holds. */
class FileInspector implements Sink {
  readonly #scan: Scan;
  readonly #place: Place;
  readonly #eicar = new PatternSearch(EICAR);
  readonly #hash: Hash | undefined;
  /** The first bytes, until there are enough to tell what the file is. */
  #head: Buffer | undefined = Buffer.alloc(0);
  #macros: PatternSearch | undefined;
  #archive: Sink | undefined;
  /** Whether it is a ZIP by its first bytes, and so damaged if it does not open as one. */
  #isZip = false;

  constructor(scan: Scan, place: Place) {
    if (isDisguisedProgram(place.name)) throw findings.disguisedProgram(place.name);
    if (place.isOfficePart && isMacroPart(place.name)) throw findings.macros();
    this.#scan = scan;
    this.#place = place;
    // The upload's own digest is already known.
    this.#hash = place.depth > 0 && scan.blocklist.size > 0 ? createHash('sha256') : undefined;
  }

  /** Whether all that `write` still does with further bytes is to search them for the signature. */
  get onlySearches(): boolean {
    return !(this.#head || this.#hash || this.#macros || this.#archive);
  }

  async write(chunk: Buffer): Promise<void> {
    await this.#scan.budget.pause();
    if (this.#eicar.finds(chunk)) throw findings.eicar(this.#place.depth > 0 ? this.#place.name : undefined);
    this.#hash?.update(chunk);
    if (!this.#head) return this.#examine(chunk);

    const head = this.#head.length > 0 ? Buffer.concat([this.#head, chunk]) : chunk;
    if (head.length >= HEAD_BYTES) return this.#identify(head);
    this.#head = Buffer.from(head);
  }

  async end(): Promise<void> {
    // A published list may well hold the digest of nothing, and archives are full of empty files.
    if (this.#head?.length === 0) return;
    if (this.#hash && this.#scan.blocklist.has(this.#hash.digest())) throw findings.blocked(this.#place.name);
    if (this.#head) await this.#identify(this.#head);
    await this.#archive?.end();
    // A ZIP may follow anything, a picture for instance, so every other upload is tried as one.
    const isUnpacked = this.#archive instanceof TarSink || this.#archive instanceof GzipSink;
    if (this.#place.source && !isUnpacked) await this.#unpackZip(this.#place.source);
  }

  close(): void {
    this.#archive?.close();
  }

  #identify(head: Buffer): Promise<void> {
    this.#head = undefined;
    const { name, isOfficePart } = this.#place;
    if (mayBeDisguisedProgram(name) && programKind(head)) throw findings.disguisedProgram(name);
    // This finds a macro part under another name, and an old document renamed to a macro-free format.
    const mustLackMacros = isOfficePart ? !name.includes('/embeddings/') : isMacroFreeFormat(name);
    if (mustLackMacros && hasAt(head, 0, COMPOUND_FILE_SIGNATURE))
      this.#macros = new PatternSearch(VBA_PROJECT);
    this.#archive = this.#openArchive(head);
    return this.#examine(head);
  }

  async #examine(chunk: Buffer): Promise<void> {
    if (this.#macros?.finds(chunk)) throw findings.macros();
    await this.#archive?.write(chunk);
  }

  #openArchive(head: Buffer): Sink | undefined {
    const { budget } = this.#scan;
    const { name, depth, source } = this.#place;
    const hasZipName = /\.zipx?$/i.test(name.slice(-5));
    // An upload of this name has passed the content check as a ZIP. An inner file may be a Mac's `._a.zip`.
    const isCheckedZip = depth === 0 && hasZipName && !hasAt(head, 0, EMPTY_ZIP);
    const isTar = isTarHeader(head);
    const isGzip = hasAt(head, 0, GZIP_SIGNATURE);
    this.#isZip = hasAt(head, 0, ZIP_ENTRY) || hasAt(head, 4, ZIP_ENTRY) || isCheckedZip;

    const closed = isTar || isGzip ? undefined : closedArchive(head, name, budget);
    if (!(isTar || isGzip || this.#isZip || hasZipName)) return closed;
    if (depth >= budget.depth) return void budget.noteGap('depth');
    if (isTar) return new TarSink((entry) => this.#openEntry(entry), budget);
    if (isGzip) return new GzipSink(this.#openEntry(gzipContentName(head, name)), budget);
    return source ? undefined : new InnerZipSink((whole) => this.#unpackZip(whole), budget);
  }

  #unpackZip(source: ByteSource): Promise<void> {
    const { budget } = this.#scan;
    const isOffice = isMacroFreeFormat(this.#place.name);
    const unpack = (): Promise<void> =>
      unpackZip(source, (entry) => this.#openEntry(entry, isOffice), budget);
    return this.#isZip ? unpack() : budget.ignoringDamage(unpack);
  }

  #openEntry(name: string, isOfficePart = false): Sink {
    return new FileInspector(this.#scan, { name, depth: this.#place.depth + 1, isOfficePart });
  }
}
