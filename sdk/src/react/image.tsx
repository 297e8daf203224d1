import { type ImgHTMLAttributes, type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { srcSet } from '../images.ts';
import { placeholderOf } from './placeholder.ts';

export interface StowageImageProps extends Omit<ImgHTMLAttributes<HTMLImageElement>, 'src'> {
  /** As `onComplete` has it from a route with `analyze`. */
  file: {
    url: string;
    mimeType?: string;
    info?: { width?: number; height?: number; thumbhash?: string } | null;
  };
  alt: string;
}

/** Holds the picture's place from the first paint, with a blur of it, and lets the browser choose a width. */
export function StowageImage({ file, alt, style, onLoad, ...props }: StowageImageProps): ReactNode {
  const { url, info } = file;
  const ref = useRef<HTMLImageElement>(null);
  const [loadedUrl, setLoadedUrl] = useState<string>();
  // It may have loaded before the page came to life.
  useEffect(() => {
    if (ref.current?.complete && ref.current.naturalWidth > 0) setLoadedUrl(url);
  }, [url]);
  // Left there, the blur would show through a transparent picture.
  const thumbhash = loadedUrl === url ? undefined : info?.thumbhash;
  const placeholder = useMemo(() => thumbhash && placeholderOf(thumbhash), [thumbhash]);
  const ratio = info?.width && info.height ? info.width / info.height : undefined;
  const width =
    props.width ?? (ratio && props.height ? Math.round(Number(props.height) * ratio) : info?.width);
  const pixels = Number(width);
  const height = props.height ?? (ratio && Math.round(pixels / ratio));
  const widths = srcSet(file);
  // `auto` is the width that it is laid out at. With it, a picture of unknown shape would be 300 by 150.
  const isAuto = pixels > 0 && Number(height) > 0 && props.loading !== 'eager';
  return (
    <img
      loading="lazy"
      decoding="async"
      sizes={widths && `${isAuto ? 'auto, ' : ''}${pixels ? `min(100vw, ${pixels}px)` : '100vw'}`}
      srcSet={widths}
      {...props}
      ref={ref}
      src={url}
      alt={alt}
      width={width}
      height={height || undefined}
      style={{
        ...(!props.className && { maxWidth: '100%', height: props.height ?? 'auto', objectFit: 'cover' }),
        ...(placeholder && {
          backgroundImage: `url(${placeholder})`,
          backgroundSize: 'cover',
          backgroundPosition: 'center',
        }),
        ...style,
      }}
      onLoad={(event) => {
        setLoadedUrl(url);
        onLoad?.(event);
      }}
    />
  );
}
