import type { ReactNode } from 'react';
import { Select } from '../../../ui/index.ts';
import { describeCacheTime } from './cache-time.ts';

const USUAL_SECONDS = [0, 60, 300, 3600, 86_400, 604_800, 2_592_000, 31_536_000];

interface PublicCacheFieldProps {
  value: number;
  /** Offered too, since the API and the commands take any number. */
  saved: number;
  onChange: (seconds: number) => void;
}

export function PublicCacheField({ value, saved, onChange }: PublicCacheFieldProps): ReactNode {
  const choices = [...new Set([...USUAL_SECONDS, saved, value])].sort((a, b) => a - b);
  return (
    <Select
      label="Cache time of public files"
      name="publicCacheSeconds"
      hint="Browsers and CDNs may keep a public file this long, even once it is deleted or made private. A shorter time does not reach the copies that they already hold."
      value={String(value)}
      options={choices.map((seconds) => ({ value: String(seconds), label: describeCacheTime(seconds) }))}
      onChange={(seconds) => onChange(Number(seconds))}
    />
  );
}
