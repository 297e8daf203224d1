/** Defines `<stowage-uploader>`. It shows the React components' own view, for which the build bundles Preact. */
import { createElement } from 'react';
import { createRoot } from 'react-dom/client';
import { fromInput } from './browser/picked-files.ts';
import { createUploadClient } from './browser/upload-client.ts';
import { holdWhileBusy, objectionOf, valuesOf } from './react/form-field.tsx';
import type { Messages } from './react/messages.ts';
import { STYLES } from './react/styles.ts';
import type { ListedFile, UploaderOptions } from './react/types.ts';
import { UploadView } from './react/upload-view.tsx';
import { type Settings, Uploader } from './react/uploader.ts';

export type { ListedFile, Messages };

const TEXTS = ['route', 'url', 'name', 'label', 'variant'] as const;
const FLAGS = ['required', 'disabled', 'folders', 'unstyled'] as const;
/** Properties that an attribute may give as JSON. */
const DATA = ['input', 'messages', 'headers', 'transfer'] as const;
const OTHERS = ['camera', 'clear-done', 'credentials', 'storage-key', 'lang', 'aria-label'];

/** Frameworks also import it on the server, where it does nothing. */
const Base = globalThis.HTMLElement ?? Object;

export class StowageUploader extends Base {
  static readonly formAssociated = true;
  static readonly observedAttributes = [...TEXTS, ...FLAGS, ...DATA, ...OTHERS];

  declare route: string;
  declare url: string;
  declare name: string;
  declare label: string;
  declare variant: '' | 'dropzone' | 'button';
  declare required: boolean;
  declare disabled: boolean;
  declare folders: boolean;
  declare unstyled: boolean;
  declare input: unknown;
  declare messages: Messages | undefined;
  declare headers: Record<string, string> | undefined;
  declare transfer: UploaderOptions['transfer'];

  static {
    const define = (key: string, accessors: PropertyDescriptor & ThisType<StowageUploader>): void =>
      void Object.defineProperty(StowageUploader.prototype, key, accessors);
    for (const key of TEXTS)
      define(key, {
        get() {
          return this.getAttribute(key) ?? '';
        },
        set(value: string | undefined) {
          this.setAttribute(key, value ?? '');
        },
      });
    for (const key of FLAGS)
      define(key, {
        get() {
          return this.hasAttribute(key);
        },
        set(value: unknown) {
          // Some frameworks pass an attribute without a value as an empty string.
          this.toggleAttribute(key, value === '' || Boolean(value));
        },
      });
    for (const key of DATA)
      define(key, {
        get() {
          return this.#data[key];
        },
        set(value: unknown) {
          this.#data[key] = value;
          this.#configure();
        },
      });
  }

  readonly #internals = this.attachInternals();
  readonly #shadow = this.attachShadow({ mode: 'open', delegatesFocus: true });
  readonly #root = createRoot(this.#shadow);
  readonly #data: Record<string, unknown> = {};
  #open: { address: string; uploader: Uploader; close(): void; letGo?(): void } | undefined;
  #isReady = false;

  constructor() {
    super();
    // A sheet made this way needs no leave from a content security policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(`:host{display:block}:host([hidden]){display:none}${STYLES}`);
    this.#shadow.adoptedStyleSheets = [sheet];
    // A click on its label comes to the element itself.
    this.addEventListener('click', (event) => event.composedPath()[0] === this && this.#button?.click());
  }

  get files(): ListedFile[] {
    return this.#open?.uploader.getState().files ?? [];
  }

  /** What the form sends: one for each file that is done. */
  get values(): string[] {
    return this.#open ? valuesOf(this.#open.uploader.getState()) : [];
  }

  get form(): HTMLFormElement | null {
    return this.#internals.form;
  }

  get validity(): ValidityState {
    return this.#internals.validity;
  }

  get validationMessage(): string {
    return this.#internals.validationMessage;
  }

  checkValidity(): boolean {
    return this.#internals.checkValidity();
  }

  reportValidity(): boolean {
    return this.#internals.reportValidity();
  }

  /** Gives the results of the files that passed, once all have settled. */
  async upload(files: Iterable<File>): Promise<unknown[]> {
    return this.#open?.uploader.add(fromInput(files)) ?? [];
  }

  clear(): void {
    this.#open?.uploader.clear();
  }

  connectedCallback(): void {
    // What a page set before this script ran hides the accessors above.
    for (const key of [...TEXTS, ...FLAGS, ...DATA].filter((own) => Object.hasOwn(this, own))) {
      const value = this[key];
      delete this[key];
      Object.assign(this, { [key]: value });
    }
    this.#isReady = true;
    this.#configure();
  }

  disconnectedCallback(): void {
    // An element that is only being moved is back by then, and carries on.
    queueMicrotask(() => this.isConnected || this.#close());
  }

  attributeChangedCallback(name: string, _old: string | null, text: string | null): void {
    try {
      if (DATA.some((key) => key === name)) this.#data[name] = text ? JSON.parse(text) : undefined;
    } catch (cause) {
      throw new SyntaxError(`The ${name} attribute of <stowage-uploader> must be JSON.`, { cause });
    }
    this.#configure();
  }

  formAssociatedCallback(): void {
    const open = this.#open;
    open?.letGo?.();
    if (open) open.letGo = holdWhileBusy(this.#internals, open.uploader);
  }

  formDisabledCallback(): void {
    this.#render();
  }

  formResetCallback(): void {
    this.clear();
  }

  get #button(): HTMLElement | undefined {
    return this.#shadow.querySelector('button') ?? undefined;
  }

  #close(): void {
    this.#open?.letGo?.();
    this.#open?.close();
    this.#open = undefined;
    this.#root.render(null);
  }

  #configure(): void {
    if (!this.#isReady || !this.isConnected) return;
    const emit = (type: string, detail: unknown): void =>
      void this.dispatchEvent(new CustomEvent(`stowage-${type}`, { detail, bubbles: true, composed: true }));
    const storageKey = this.getAttribute('storage-key') ?? undefined;
    const credentials = (this.getAttribute('credentials') ?? undefined) as RequestCredentials | undefined;
    const settings: Settings = {
      ...this.#data,
      name: this.name,
      clearDone: this.hasAttribute('clear-done'),
      storageKey: storageKey !== 'false' && storageKey,
      locale: this.closest('[lang]')?.getAttribute('lang') ?? undefined,
      onComplete: (result, file) => emit('complete', { result, file }),
      onError: (error, file) => emit('error', { error, file }),
      onChange: (files) => emit('change', { files }),
    };
    const address = JSON.stringify([this.url, this.route, storageKey, credentials]);
    if (this.#open?.address !== address) {
      this.#close();
      const client = createUploadClient({
        url: this.url || undefined,
        credentials,
        headers: () => this.headers ?? {},
      });
      const uploader = new Uploader(client, this.route, settings);
      uploader.subscribe(() => this.#render());
      this.#open = { address, uploader, close: uploader.open() };
      this.formAssociatedCallback();
    }
    this.#open.uploader.configure(settings);
    this.#render();
  }

  #render(): void {
    if (!this.#open) return;
    const { uploader } = this.#open;
    const state = uploader.getState();
    const { name, label, folders, unstyled } = this;
    const camera = this.getAttribute('camera');
    this.#root.render(
      createElement(UploadView, {
        ...{ uploader, state, name, label, folders, unstyled },
        variant: this.variant || 'dropzone',
        camera: camera === 'user' ? camera : camera !== null,
        disabled: this.matches(':disabled'),
        'aria-label': this.getAttribute('aria-label') ?? this.#internals.labels[0]?.textContent?.trim(),
      }),
    );
    const sent = new FormData();
    for (const value of name ? valuesOf(state) : []) sent.append(name, value);
    this.#internals.setFormValue(sent);
    const objection = objectionOf(state, this.required);
    const flags = objection === 'required' ? { valueMissing: true } : { customError: Boolean(objection) };
    this.#internals.setValidity(flags, objection && state.wording.say(objection), this.#button);
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'stowage-uploader': StowageUploader;
  }
}

if (globalThis.customElements && !customElements.get('stowage-uploader'))
  customElements.define('stowage-uploader', StowageUploader);
