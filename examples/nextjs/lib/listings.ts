// Stands in for your database: one JSON file for each seller. The calls are synchronous, so no two interleave.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import type { ReadyFile } from 'stowage-sdk';

export type Slot = 'avatar' | 'photos' | 'report';
/** Only a public file's `url` lasts. A private one is signed when it is wanted. */
export type SavedFile = Pick<ReadyFile, 'fileId' | 'name' | 'url' | 'info'>;
type Row = SavedFile & { slot: Slot; isRemoved?: boolean };

export interface Listing {
  avatar?: SavedFile;
  photos: SavedFile[];
  report?: SavedFile;
}

export const isUserId = (text: string): boolean => /^[0-9a-f]{24}$/.test(text);

function readRows(userId: string): Row[] {
  const path = `data/${userId}.json`;
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : [];
}

function writeRows(userId: string, rows: Row[]): void {
  mkdirSync('data', { recursive: true });
  writeFileSync(`data/${userId}.json`, JSON.stringify(rows));
}

export function listingOf(userId: string | undefined): Listing {
  const rows = userId ? readRows(userId).filter((row) => !row.isRemoved) : [];
  const inSlot = (slot: Slot): Row[] => rows.filter((row) => row.slot === slot);
  return { avatar: inSlot('avatar')[0], photos: inSlot('photos'), report: inSlot('report')[0] };
}

/** Gives the ids of the files that this one replaces. `onComplete` may run twice, so a known file changes nothing. */
export function addFile(
  userId: string,
  slot: Slot,
  { fileId, name, url, isPublic, info }: ReadyFile,
): string[] {
  const rows = readRows(userId);
  if (rows.some((row) => row.fileId === fileId)) return [];
  const replaced = rows.filter((row) => slot !== 'photos' && row.slot === slot && !row.isRemoved);
  for (const row of replaced) row.isRemoved = true;
  writeRows(userId, [...rows, { slot, fileId, name, url: isPublic ? url : '', info }]);
  return replaced.map((row) => row.fileId);
}

/** False unless the file was on this user's listing. */
export function removeFile(userId: string, fileId: string): boolean {
  const rows = readRows(userId);
  const row = rows.find((candidate) => candidate.fileId === fileId && !candidate.isRemoved);
  if (!row) return false;
  row.isRemoved = true;
  writeRows(userId, rows);
  return true;
}
