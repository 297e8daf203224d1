import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect, useEffectEvent, useId, useState } from 'react';
import type { LocatedFiles } from '../../../../../src/contract/dashboard/files.ts';
import { Banner, Button, Dialog, errorMessage, formatCount, Progress, plural } from '../../../../ui/index.ts';
import { PATIENTLY, useWorkspace } from '../../../api/index.ts';
import { type Chosen, describeChosen } from '../chosen.ts';
import { useLibrary } from '../library-context.ts';
import { useFileActions } from '../use-file-actions.ts';

/** The server may have to open each of them, and one request should not take long. */
const CHECKED_AT_ONCE = 50;
/** Most checks end sooner, and then no dialog flashes by. */
const UNSEEN_MS = 600;
const MOST_NAMES = 5;

/** Those of the files whose public link would give a location away, and how many have been looked at so far. */
function useExposedIds(fileIds: string[]): [UseQueryResult<string[]>, number] {
  const { api } = useWorkspace();
  const [checked, setChecked] = useState(0);
  // Kept between tries, so that a busy server does not send the check back to its start.
  const [answers] = useState<LocatedFiles[]>([]);
  const query = useQuery({
    ...PATIENTLY,
    queryKey: ['locations', useId()],
    gcTime: 0,
    async queryFn({ signal }) {
      for (let at = answers.length * CHECKED_AT_ONCE; at < fileIds.length; at += CHECKED_AT_ONCE) {
        const batch = fileIds.slice(at, at + CHECKED_AT_ONCE);
        const answer = await api.post<LocatedFiles>('/files/with-location', { fileIds: batch });
        signal.throwIfAborted();
        answers.push(answer);
        setChecked(at + batch.length);
      }
      return answers.flatMap(({ exposedIds }) => exposedIds);
    },
  });
  return [query, checked];
}

function Warning({ chosen, exposed }: { chosen: Chosen; exposed: Set<string> }): ReactNode {
  const { stripPublicImages } = useLibrary().project;
  const files = chosen.files.filter(({ id }) => exposed.has(id));
  const named = files.slice(0, MOST_NAMES);
  const isOne = exposed.size === 1;
  const isAlone = chosen.fileIds.length === 1;
  const subject = isAlone ? 'This file' : `${formatCount(exposed.size)} of them`;
  const mayHavePhotos = files.length < exposed.size || files.some(({ category }) => category === 'image');
  return (
    <div className="space-y-3">
      <Banner
        tone="warning"
        title={`${subject} ${isOne ? 'says where it was' : 'say where they were'} taken`}
      >
        Anyone with {isOne ? 'its public link' : 'their public links'} can read the location, which may be
        somebody’s home.
      </Banner>
      {!isAlone && named.length > 0 && (
        <ul className="list-disc pl-5 wrap-anywhere">
          {named.map(({ id, name }) => (
            <li key={id}>{name}</li>
          ))}
          {exposed.size > named.length && <li>{formatCount(exposed.size - named.length)} more</li>}
        </ul>
      )}
      <p className="text-muted">
        {mayHavePhotos && !stripPublicImages
          ? 'To publish photos without it, an admin can turn on “Remove metadata from public images” in the project’s settings. That does not cover videos.'
          : 'A video is always served as it was uploaded: only images can have their metadata removed.'}
      </p>
    </div>
  );
}

/** Makes files public without a question, unless a public link would tell where one of them was taken. */
export function PublishDialog({ chosen, onClose }: { chosen: Chosen; onClose: () => void }): ReactNode {
  const { changeAccess } = useFileActions();
  const [check, checked] = useExposedIds(chosen.fileIds);
  const [isSlow, setSlow] = useState(false);
  const exposed = new Set(check.data);
  const others = chosen.fileIds.filter((id) => !exposed.has(id));

  function publish(fileIds: string[]): void {
    onClose();
    changeAccess({ fileIds, files: [], folders: [] }, true);
  }
  const isSafe = check.isSuccess && exposed.size === 0;
  const onSafe = useEffectEvent(() => publish(chosen.fileIds));
  useEffect(() => {
    if (isSafe) onSafe();
  }, [isSafe]);
  useEffect(() => {
    const timer = setTimeout(() => setSlow(true), UNSEEN_MS);
    return () => clearTimeout(timer);
  }, []);
  if (isSafe || (check.isPending && !isSlow && check.errorUpdateCount === 0)) return null;

  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      {check.isError && <Button onClick={() => check.refetch()}>Check again</Button>}
      {check.isSuccess && others.length > 0 && (
        <Button onClick={() => publish(others)}>
          Only the other {others.length === 1 ? 'file' : plural(others.length, 'file')}
        </Button>
      )}
      {!check.isPending && (
        <Button variant="danger" onClick={() => publish(chosen.fileIds)}>
          Make public anyway
        </Button>
      )}
    </>
  );
  return (
    <Dialog
      title={`Make ${describeChosen({ ...chosen, folders: [] })} public?`}
      footer={footer}
      onClose={onClose}
    >
      {check.isPending && (
        <div className="space-y-3">
          <p role="status">Looking for locations in photos and videos…</p>
          <Progress label="Checked so far" value={checked} max={chosen.fileIds.length} />
        </div>
      )}
      {check.isError && (
        <Banner tone="danger" title="The check for locations failed">
          {errorMessage(check.error)}
        </Banner>
      )}
      {check.isSuccess && <Warning chosen={chosen} exposed={exposed} />}
    </Dialog>
  );
}
