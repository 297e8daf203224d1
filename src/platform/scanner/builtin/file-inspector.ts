import { createHash, type Hash } from 'node:crypto';
import { extname } from 'node:path';
import { hasAt } from '../../content-check/format.ts';
import { COMPOUND_FILE_SIGNATURE, programKind } from '../../content-check/programs.ts';
import { isTarHeader } from '../../content-check/tar-header.ts';
import type { Blocklist } from './blocklist.ts';
import type { ByteSource } from './byte-source.ts';
import { isDisguisedProgram, isMacroFreeFormat, isMacroPart, mayBeDisguisedProgram } from './entry-names.ts';
import { findings } from './findings.ts';
import { GZIP_SIGNATURE, GzipSink, gzipContentName } from './gzip-sink.ts';
import { EICAR, PatternSearch, VBA_PROJECT } from './pattern-search.ts';
import type { ScanBudget } from './scan-budget.ts';
import type { Sink } from './sink.ts';
import { SpoolSink } from './spool-sink.ts';
import { TarSink } from './tar-sink.ts';
import { unpackZip } from './unpack-zip.ts';

/** Enough to tell an archive or a program by. */
const HEAD_BYTES = 1024;

export interface Scan {
  blocklist: Blocklist;
  budget: ScanBudget;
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
export class FileInspector implements Sink {
  readonly #scan: Scan;
  readonly #place: Place;
  readonly #eicar = new PatternSearch(EICAR);
  readonly #hash: Hash | undefined;
  /** The first bytes, until there are enough to tell what the file is. */
  #head: Buffer | undefined = Buffer.alloc(0);
  #macros: PatternSearch | undefined;
  #archive: Sink | undefined;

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
    if (this.#place.source && !this.#archive) await this.#unpackZip(this.#place.source);
  }

  close(): void {
    this.#archive?.close();
  }

  #identify(head: Buffer): Promise<void> {
    this.#head = undefined;
    const { name, depth, isOfficePart } = this.#place;
    if (mayBeDisguisedProgram(name) && programKind(head)) throw findings.disguisedProgram(name);
    // This finds a macro part under another name, and an old document renamed to a macro-free format.
    const mustLackMacros = isOfficePart ? !name.includes('/embeddings/') : isMacroFreeFormat(name);
    if (mustLackMacros && hasAt(head, 0, COMPOUND_FILE_SIGNATURE))
      this.#macros = new PatternSearch(VBA_PROJECT);
    if (depth < this.#scan.budget.depth) this.#archive = this.#openArchive(head);
    return this.#examine(head);
  }

  async #examine(chunk: Buffer): Promise<void> {
    if (this.#macros?.finds(chunk)) throw findings.macros();
    await this.#archive?.write(chunk);
  }

  #openArchive(head: Buffer): Sink | undefined {
    const { budget } = this.#scan;
    const { name, source } = this.#place;
    if (isTarHeader(head)) return new TarSink((entry) => this.#openEntry(entry), budget);
    if (hasAt(head, 0, GZIP_SIGNATURE))
      return new GzipSink(this.#openEntry(gzipContentName(head, name)), budget);
    const isZip =
      hasAt(head, 0, 'PK\x03\x04') || hasAt(head, 4, 'PK\x03\x04') || /^\.zipx?$/i.test(extname(name));
    return isZip && !source ? new SpoolSink((whole) => this.#unpackZip(whole), budget) : undefined;
  }

  #unpackZip(source: ByteSource): Promise<void> {
    const isOffice = isMacroFreeFormat(this.#place.name);
    return unpackZip(source, (entry) => this.#openEntry(entry, isOffice), this.#scan.budget);
  }

  #openEntry(name: string, isOfficePart = false): Sink {
    return new FileInspector(this.#scan, { name, depth: this.#place.depth + 1, isOfficePart });
  }
}
