import { type ReactNode, useCallback, version } from 'react';
import { fromDrop, fromInput } from '../browser/picked-files.ts';
import { createUploadClient, type RouteTarget, type UploadClientOptions } from '../browser/upload-client.ts';
import type { AnyRouter, RouteFailure, RouteInput, RouteName, RouteResult } from '../router/route.ts';
import { acceptOf, type RouteRules } from '../router/rules.ts';
import { FormInputs } from './form-field.tsx';
import { STYLES } from './styles.ts';
import type { ListedFile, UploaderOptions } from './types.ts';
import { type FieldProps, UploadView, type Variant } from './upload-view.tsx';
import { isOnItsWay, type Settings, type Uploader } from './uploader.ts';
import { useUploader } from './use-uploader.ts';

export type UseUploadOptions<R extends AnyRouter, N extends RouteName<R>> = RouteTarget<RouteInput<R, N>> &
  UploaderOptions<RouteResult<R, N>, RouteFailure<R, N>>;

export type UploadProps<R extends AnyRouter, N extends RouteName<R>> = { route: N } & UseUploadOptions<R, N> &
  FieldProps;

export interface Upload<Result = unknown, Failure = unknown>
  extends Pick<Uploader, 'pause' | 'resume' | 'remove' | 'clear'> {
  /**
   * Takes an input's files, or the `dataTransfer` of a drop with its folders. Once all have settled it gives the results
   * of those that passed. It does not reject: the others have an `error` in `files`.
   */
  upload(files: File | Iterable<File> | DataTransfer | null | undefined): Promise<Result[]>;
  files: ListedFile<Result, Failure>[];
  /** Files are on their way, or being checked. */
  isBusy: boolean;
  /** From 0 to 1, by the bytes of the files that are on their way or done. */
  progress: number;
  /** Missing until the router has answered. */
  rules: RouteRules | undefined;
  /** For your file input. */
  accept: string | undefined;
  /** For your live region. */
  announcement: string;
}

export interface UploadComponents<R extends AnyRouter> {
  useUpload<N extends RouteName<R>>(
    route: N,
    ...options: undefined extends RouteInput<R, N>
      ? [options?: UseUploadOptions<R, N>]
      : [options: UseUploadOptions<R, N>]
  ): Upload<RouteResult<R, N>, RouteFailure<R, N>>;
  UploadButton<N extends RouteName<R>>(props: UploadProps<R, N>): ReactNode;
  UploadDropzone<N extends RouteName<R>>(props: UploadProps<R, N>): ReactNode;
}

/** Besides the router's address: what holds for every component that does not say otherwise. */
export type UploadComponentsOptions = UploadClientOptions &
  Pick<UploaderOptions & FieldProps, 'messages' | 'locale' | 'transfer' | 'unstyled' | 'classNames'>;

type AnyProps = { route: string } & Settings & FieldProps;

/** React 19 moves a named sheet to the head, once for all. It would drop a nonce there. */
function Styles({ nonce }: { nonce?: string }): ReactNode {
  const canShare = !nonce && !version.startsWith('18.');
  return <style {...(canShare ? { href: 'stowage', precedence: 'stowage' } : { nonce })}>{STYLES}</style>;
}

/** Gives the hook and the components, typed by your router: `createUploadComponents<typeof router>()`. */
export function createUploadComponents<R extends AnyRouter>(
  defaults: UploadComponentsOptions = {},
): UploadComponents<R> {
  const client = createUploadClient(defaults);
  const withDefaults = <Given extends Settings>(given: Given): Given => ({
    ...defaults,
    ...given,
    messages: { ...defaults.messages, ...given.messages },
  });

  function useUpload(route: string, options: Settings = {}): Upload {
    const [uploader, { files, isBusy, rules, announcement }] = useUploader(
      client,
      route,
      withDefaults(options),
    );
    const { pause, resume, remove, clear } = uploader;
    const upload = useCallback<Upload['upload']>(
      (given) =>
        uploader.add(
          given instanceof DataTransfer
            ? fromDrop(given)
            : fromInput(given instanceof File ? [given] : given),
        ),
      [uploader],
    );
    const counted = files.filter((file) => isOnItsWay(file) || file.state === 'done');
    const sum = (key: 'loaded' | 'size'): number => counted.reduce((total, file) => total + file[key], 0);
    const progress = sum('loaded') / (sum('size') || 1);
    const accept = rules && acceptOf(rules);
    return { upload, files, isBusy, progress, rules, accept, announcement, pause, resume, remove, clear };
  }

  function Field({ variant, ...given }: AnyProps & { variant: Variant }): ReactNode {
    const props = withDefaults(given);
    const [uploader, state] = useUploader(client, props.route, props);
    const shared = { ...props, uploader, state };
    const own = (
      <>
        {!props.unstyled && <Styles nonce={props.nonce} />}
        {(props.name || props.required) && <FormInputs {...shared} />}
      </>
    );
    return <UploadView {...shared} variant={variant} unseen={own} />;
  }

  return {
    useUpload,
    UploadButton: (props: AnyProps) => <Field {...props} variant="button" />,
    UploadDropzone: (props: AnyProps) => <Field {...props} variant="dropzone" />,
  } as UploadComponents<R>;
}
