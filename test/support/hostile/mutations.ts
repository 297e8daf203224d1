import {
  CURSORS,
  HEADER_NAMES,
  HEADER_VALUES,
  JSON_VALUES,
  mangled,
  URL_VALUES,
  WHOLE_BODIES,
} from './values.ts';

type Path = (string | number)[];
type Strings = Record<string, string>;

/** What print-inputs.mjs logs. */
export interface Mounted {
  route: string;
  query: string[];
  body: Path[];
}

/** A request. `params` and `query` are as they stand in the URL. */
export interface Draft {
  params: Strings;
  query?: Strings;
  headers?: Strings;
  json?: unknown;
  /** Multipart fields; `file` is the file's name and `type` its type. */
  form?: Strings;
  bytes?: Buffer | string;
}

/** One place in a request, and the ways to spoil it. */
export interface Place {
  name: string;
  changes: ((valid: Draft) => Draft)[];
}

const HOLE = '<hole>';

function withHole(value, [step, ...rest]: Path) {
  if (step === undefined) return HOLE;
  const copy = typeof step === 'number' ? [...(value ?? [])] : { ...value };
  return Object.assign(copy, { [step]: withHole(value?.[step], rest) });
}

/** Each value, and each near miss of the valid one. That is read late, because one-time tokens are renewed. */
function place(
  name: string,
  values: string[],
  read: (valid: Draft) => unknown,
  put: (valid: Draft, value: string) => Draft,
  encode = (text: string) => text,
): Place {
  const misses = mangled('').map((_, at) => (valid: Draft) => {
    const all = mangled(String(read(valid) ?? 'a'));
    return put(valid, encode(all[at % all.length]));
  });
  return { name, changes: [...values.map((value) => (valid: Draft) => put(valid, value)), ...misses] };
}

function member(part: 'params' | 'query' | 'headers' | 'form', name: string, values: string[]) {
  const put = (valid: Draft, value: string) => ({ ...valid, [part]: { ...valid[part], [name]: value } });
  return place(`${part}.${name}`, values, (valid) => valid[part]?.[name], put);
}

function inJson(path: Path) {
  const read = ({ json }: Draft) => path.reduce((value, step) => value?.[step], json);
  const put = (valid: Draft, value: string) => ({
    ...valid,
    bytes: JSON.stringify(withHole(valid.json, path)).replace(`"${HOLE}"`, () => value),
  });
  return place(['body', ...path].join('.'), JSON_VALUES, read, put, JSON.stringify);
}

function brokenForms(): Place {
  const edits = [
    ...[0, 10, 80, 150, -30, -8].map((end) => (text: string) => text.slice(0, end)),
    (text: string) => text.replaceAll('\r\n', '\n'),
    (text: string) => text.replaceAll('form-data;', ''),
    (text: string) => text.replaceAll(' name=', ' nom='),
    (text: string) => text.replace('name="projectId"', 'name="__proto__"'),
    (text: string) => text.replace('filename="', `filename*=utf-16le''%00%d8%ff; x="`),
    (text: string) =>
      text.replace('"projectId"', '"projectId"\r\nContent-Type: text/plain; charset=constructor'),
    (text: string) => text.replace('--boundary--\r\n', '').repeat(500).concat('--boundary--\r\n'),
  ];
  return {
    name: 'multipart',
    changes: edits.map((edit) => (valid) => ({ ...valid, bytes: edit(String(bodyOf(valid))) })),
  };
}

export function bodyOf({ bytes, json, form }: Draft) {
  if (bytes !== undefined || !form) return bytes ?? JSON.stringify(json);
  const { file, type, ...fields } = form;
  const parts = [
    ...Object.entries(fields).map(([name, value]) => `name="${name}"\r\n\r\n${value}`),
    `name="file"; filename="${file}"\r\nContent-Type: ${type}\r\n\r\nhello`,
  ];
  return `${parts.map((part) => `--boundary\r\nContent-Disposition: form-data; ${part}\r\n`).join('')}--boundary--\r\n`;
}

/** Those that are likely to leave a request valid come last, as a valid DELETE ends what it is aimed at. */
export function placesOf({ route, query, body }: Mounted, valid: Draft): Place[] {
  const names = [...new Set([...query, ...Object.keys(valid.query ?? {})])];
  const formValues = JSON_VALUES.map((text) => (text.startsWith('"') ? JSON.parse(text) : text));
  const wholeBody = {
    name: 'bytes',
    changes: WHOLE_BODIES.map((bytes) => (draft: Draft) => ({ ...draft, bytes })),
  };
  const headers = HEADER_NAMES.map((name) => member('headers', name, HEADER_VALUES));
  // Downloads and uploads read many headers; elsewhere they all go through the same few hooks.
  const ownHeaders = headers.filter(
    (_, at) => route.includes(' /v1/') || HEADER_NAMES[at] in (valid.headers ?? {}),
  );
  return [
    ...(route.match(/(?<=:)\w+|\*/g) ?? []).map((name) => member('params', name, URL_VALUES)),
    ...names.map((name) => member('query', name, [...URL_VALUES, `a&${name}=b`, `a&${name}[__proto__]=b`])),
    ...(names.includes('cursor') ? [member('query', 'cursor', CURSORS)] : []),
    ...(body.length > 0 ? [[], ...body].map(inJson) : []),
    ...Object.keys(valid.form ?? {}).map((name) => member('form', name, formValues)),
    ...(valid.form ? [brokenForms()] : []),
    ...(/^(GET|HEAD|OPTIONS)/.test(route) ? [] : [wholeBody]),
    ...ownHeaders,
    { name: 'headers', changes: headers.flatMap(({ changes }) => changes) },
  ];
}
