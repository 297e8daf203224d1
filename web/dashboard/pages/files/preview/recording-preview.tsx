import { type ReactNode, useState } from 'react';
import { QueryBoundary } from '../../../../ui/index.ts';
import { useHasPicture, usePicture } from '../../../api/index.ts';
import {
  FactsBar,
  LARGE,
  LargeImage,
  NoPreview,
  type PreviewedFile,
  useOriginalUrl,
} from './preview-parts.tsx';

const NOTES = {
  sound: 'This video has no picture that this browser can show. Download it to open it in a player.',
  nothing: 'This browser cannot play the file. Download it to open it in a player.',
};

/** The browser's player. A video that it cannot play still shows its poster, where the server makes one. */
export function RecordingPreview({ file, isVideo }: { file: PreviewedFile; isVideo: boolean }): ReactNode {
  const [plays, setPlays] = useState<'all' | keyof typeof NOTES>('all');
  const original = useOriginalUrl(file);
  const poster = usePicture(file.id, LARGE, useHasPicture(file)).data?.url;

  function show(src: string): ReactNode {
    const onError = (): void => setPlays('nothing');
    const media = { src, onError, controls: true, preload: 'metadata', 'aria-label': file.name };
    if (plays === 'all' && !isVideo) return <audio {...media} className="mx-auto my-10 w-11/12" />;
    // A browser that can decode the sound and not the picture reports no error.
    if (plays === 'all')
      return (
        <video
          {...media}
          poster={poster}
          playsInline
          className="max-h-[58dvh] w-full bg-black"
          onLoadedMetadata={({ currentTarget }) => currentTarget.videoWidth === 0 && setPlays('sound')}
        />
      );
    const sound = plays === 'sound' && <audio {...media} className="mx-auto max-w-full" />;
    if (!poster)
      return (
        <NoPreview file={file} title={sound ? 'Sound only' : undefined} action={sound}>
          {NOTES[plays]}
        </NoPreview>
      );
    return (
      <>
        <LargeImage src={poster} alt={`A frame of ${file.name}`} />
        <div className="space-y-3 px-4 pb-3 text-center text-muted">
          <p>This is one frame: the browser cannot play the video. Download it to open it in a player.</p>
          {sound}
        </div>
      </>
    );
  }

  return (
    <>
      <QueryBoundary query={original}>{show}</QueryBoundary>
      <FactsBar file={file} />
    </>
  );
}
