import type { ReactNode } from 'react';
import { StowageImage } from 'stowage-sdk/react';
import type { SavedFile } from '@/lib/listings';
import { RemoveButton } from './remove-button';

/** The widths of the gallery's columns in style.css. */
const COVER_SIZES = '(min-width: 56rem) 30rem, 100vw';
const TILE_SIZES = '(min-width: 56rem) 15rem, 50vw';

export function Gallery({ photos, isOwn }: { photos: SavedFile[]; isOwn?: boolean }): ReactNode {
  if (photos.length === 0) return <p className="note">No photos yet.</p>;
  return (
    <ul className="gallery">
      {photos.map((photo, at) => (
        <li key={photo.fileId}>
          <StowageImage
            className="photo"
            file={photo}
            alt={`The house, ${at + 1} of ${photos.length}`}
            sizes={at === 0 ? COVER_SIZES : TILE_SIZES}
            loading={at === 0 ? 'eager' : 'lazy'}
          />
          {isOwn && <RemoveButton file={photo} />}
        </li>
      ))}
    </ul>
  );
}

export function Avatar({ file }: { file: SavedFile | undefined }): ReactNode {
  if (!file) return <span className="avatar" />;
  return <StowageImage className="avatar" file={file} alt="The seller" width={64} />;
}

export function Report({ file }: { file: SavedFile }): ReactNode {
  const { fileId, name, info } = file;
  return (
    <div className="report">
      <StowageImage
        className="page"
        file={{ url: `/reports/${fileId}?preview`, info }}
        alt="Its first page"
        width={96}
      />
      <div>
        <a href={`/reports/${fileId}`}>{name}</a>
        {info?.pages && <p className="note">{info.pages === 1 ? '1 page' : `${info.pages} pages`}</p>}
        <RemoveButton file={file} />
      </div>
    </div>
  );
}
