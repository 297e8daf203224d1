/** How a route is declared, and the types that a page derives from it. */
import type { ImageParameters, Metadata, ReadyFile } from '../types.ts';
import { type RouteRules, SIZE_UNITS } from './rules.ts';

type Awaitable<T> = T | Promise<T>;

/** What we use of Standard Schema (standardschema.dev), which zod, Valibot and ArkType implement. */
export interface InputSchema<Sent = unknown, Valid = Sent> {
  readonly '~standard': {
    readonly types?: { readonly input: Sent; readonly output: Valid } | undefined;
    readonly validate: (
      value: unknown,
    ) => Awaitable<
      { readonly value: Valid; readonly issues?: undefined } | { readonly issues: readonly Issue[] }
    >;
  };
}

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

/** What the browser says of a file. Stowage holds the bytes to the size, and to the kind of file. */
export interface DeclaredFile {
  /** May hold folders. */
  name: string;
  size: number;
  type: string;
}

export interface UploadFailure {
  fileId: string;
  /** As in `failureReason`: `malware`, `content_mismatch`, `expired` and so on. */
  kind: string;
  /** Stowage's own sentence, which the browser may not have been given. */
  message: string;
}

/** Declared as a method, like the steps, so that a route with its own metadata still counts as a route. */
type FolderOf<Meta> = { of(upload: { metadata: Meta }): string }['of'];

export interface Route<Sent = undefined, Valid = Sent, Meta = Metadata, Result = unknown, Failure = unknown> {
  /** As in an input's `accept`. Default: every type that the project takes, or images if there is a `transform`. */
  types?: readonly (`${string}/${string}` | `.${string}`)[];
  /** Bytes, or a size such as `'4MB'`. The workspace's own limit holds too. */
  maxSize?: number | `${number}${keyof typeof SIZE_UNITS}`;
  /** How many one picker or form holds. To limit a user's files in all, count them in `authorize`. */
  maxFiles?: number;
  isPublic?: boolean;
  /** Stores this transform of the image in its place. `{}` only removes its metadata, such as where it was taken. */
  transform?: ImageParameters;
  /** Default true: `file.info` has the dimensions, placeholder, pages or duration. */
  analyze?: boolean;
  /** Default: the router's. */
  projectId?: string;
  /** Checks what the page sends along with a file. */
  input?: InputSchema<Sent, Valid>;
  /**
   * Runs before each file. Return strings to store with it as its metadata, which is how the other steps know whose
   * it is. To refuse, return nothing, or throw an `UploadError` to say why.
   */
  authorize(upload: {
    request: Request;
    input: Valid;
    file: DeclaredFile;
  }): Awaitable<Meta | null | undefined | false | ''>;
  /** Default: the route's name. */
  folder?: string | FolderOf<Meta>;
  /** Runs when the file has passed its checks. It may run more than once, even at the same moment, so key its work on `file.fileId`. */
  onComplete?(upload: { file: ReadyFile; metadata: Meta }): Awaitable<Result>;
  /** Runs when the file is turned down or never arrives. It may run more than once too. */
  onFail?(upload: { failure: UploadFailure; metadata: Meta }): Awaitable<Failure>;
  /** With this, whoever sent a file may take it back for 48 hours. It runs first, and then the file is deleted. */
  onRemove?(upload: { file: ReadyFile; metadata: Meta }): unknown;
}

/** Declares a route. It only returns its argument, and is there so that each step's types follow from the last. */
export function route<
  Sent = undefined,
  Valid = undefined,
  Meta extends Metadata = Metadata,
  Result = undefined,
  Failure = undefined,
>(declared: Route<Sent, Valid, Meta, Result, Failure>): Route<Sent, Valid, Meta, Result, Failure> {
  return declared;
}

export type AnyRoute = Route<unknown, unknown>;
export type Routes = Record<string, AnyRoute>;

/** What a page needs of a router: its type. */
export interface AnyRouter {
  readonly routes: Routes;
}

/** A value after its trip through JSON: a Date, for one, arrives as a string. */
type AsJson<T> = unknown extends T
  ? unknown
  : T extends { toJSON(): infer Json }
    ? Json
    : T extends object
      ? { [Key in keyof T]: AsJson<T[Key]> }
      : T;

type TypesOf<Declared> =
  Declared extends Route<infer Sent, infer _Valid, infer Meta, infer Result, infer Failure>
    ? { input: Sent; metadata: Meta; result: AsJson<Result>; failure: AsJson<Failure> }
    : never;

export type RouteName<R extends AnyRouter> = keyof R['routes'] & string;
export type RouteInput<R extends AnyRouter, N extends RouteName<R>> = TypesOf<R['routes'][N]>['input'];
export type RouteMetadata<R extends AnyRouter, N extends RouteName<R>> = TypesOf<R['routes'][N]>['metadata'];
/** What `onComplete` returns. */
export type RouteResult<R extends AnyRouter, N extends RouteName<R>> = TypesOf<R['routes'][N]>['result'];
/** What `onFail` returns. */
export type RouteFailure<R extends AnyRouter, N extends RouteName<R>> = TypesOf<R['routes'][N]>['failure'];

function bytesOf(size: number | string): number {
  if (typeof size === 'number') return size;
  const [, amount, unit = ''] = /^([\d.]+) ?([KMG]B)$/.exec(size.trim().toUpperCase()) ?? [];
  return Math.floor(Number(amount) * SIZE_UNITS[unit as keyof typeof SIZE_UNITS]);
}

/** Throws on a mistake in the declaration, which would otherwise let every file through, or none. */
export function rulesOf(name: string, declared: AnyRoute): RouteRules {
  const expect = (isSound: boolean, need: string): void => {
    if (!isSound) throw new TypeError(`The upload route "${name}" needs ${need}.`);
  };
  const { maxFiles } = declared;
  const types = (declared.types ?? (declared.transform && ['image/*']))?.map((type) =>
    type.trim().toLowerCase(),
  );
  const maxSize = declared.maxSize === undefined ? undefined : bytesOf(declared.maxSize);
  const isType = (type: string): boolean => /^(?:\.[^\s,/*]+|\w+\/(?:\*|[\w.+-]+))$/.test(type);
  expect(typeof declared.authorize === 'function', 'an authorize function. To admit anyone, return {}');
  expect(!types || (types.length > 0 && types.every(isType)), 'types such as "image/*" or ".pdf"');
  expect(maxSize === undefined || maxSize >= 1, 'a maxSize in bytes, or such as "4MB"');
  expect(maxFiles === undefined || (Number.isInteger(maxFiles) && maxFiles >= 1), 'a maxFiles of 1 or more');
  return { types, maxSize, maxFiles, canRemove: declared.onRemove !== undefined };
}
