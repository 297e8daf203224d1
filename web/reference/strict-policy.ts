/** Lets the viewer run under the pages' content security policy. Call it before the viewer's script runs. */
export function fitToPolicy(): void {
  // Otherwise its copy of zod tries `eval`.
  Object.assign(globalThis, { __zod_globalConfig: { jitless: true } });

  // Scalar gives the nonce to its own style sheet, but not to those of its editor and its other libraries.
  const nonce = document.querySelector<HTMLMetaElement>('meta[property="csp-nonce"]')?.content ?? '';
  const create = document.createElement.bind(document);
  document.createElement = (name: string, options?: ElementCreationOptions): HTMLElement => {
    const element = create(name, options);
    if (element instanceof HTMLStyleElement) element.nonce = nonce;
    return element;
  };
}
