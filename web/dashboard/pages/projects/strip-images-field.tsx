import type { ReactNode } from 'react';
import type { ProjectSummary } from '../../../../src/contract/dashboard/projects.ts';
import { Banner, Switch } from '../../../ui/index.ts';
import { describeCacheTime } from './cache-time.ts';

interface StripImagesFieldProps {
  project: ProjectSummary;
  value: boolean;
  onChange: (strips: boolean) => void;
}

/** A change reaches the images that are already public, so it says what that does before it is saved. */
export function StripImagesField({ project, value, onChange }: StripImagesFieldProps): ReactNode {
  const { stripPublicImages: saved, storedFiles, publicCacheSeconds } = project;
  const reachesFiles = value !== saved && storedFiles > 0;
  return (
    <div className="space-y-3">
      <Switch
        label="Remove metadata from public images"
        description="A photo can say where it was taken. With this on, its public link serves a full-size copy that does not, and the original stays stored. Videos, PDFs and SVGs are served as they are."
        checked={value}
        onChange={onChange}
      />
      <div role="status" className="empty:hidden">
        {reachesFiles && !value && (
          <Banner tone="warning" title="This can give locations away">
            Once you save, the links of photos that are already public serve the originals, with any location
            in them.
          </Banner>
        )}
        {reachesFiles && value && publicCacheSeconds > 0 && (
          <Banner>
            A browser or cache that holds an original may keep it for up to{' '}
            {describeCacheTime(publicCacheSeconds)}.
          </Banner>
        )}
      </div>
    </div>
  );
}
