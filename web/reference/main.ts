/** Starts Scalar, the viewer of the API reference. */
import { addRequestExamples, type Described } from './request-examples.ts';
import { fitToPolicy } from './strict-policy.ts';

declare const Scalar: { createApiReference(element: Element, configuration: object): unknown };

/** All that would call or advertise another host. */
const OFFLINE = {
  telemetry: false,
  proxyUrl: '',
  withDefaultFonts: false,
  agent: { disabled: true },
  mcp: { disabled: true },
  hideClientButton: true,
  showDeveloperTools: 'never',
};

async function show(root: Element): Promise<void> {
  const response = await fetch('/api/v1/openapi.json');
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  const content: Described = await response.json();
  addRequestExamples(content);
  root.replaceChildren();
  Scalar.createApiReference(root, {
    ...OFFLINE,
    content,
    // The API answers no other origin, and this page may have been opened under another of the server's names.
    servers: [{ url: location.origin }],
    persistAuth: false,
    // The description links to the document as it is served, without these examples.
    documentDownloadType: 'none',
    hideModels: true,
  });
}

fitToPolicy();
// By then the viewer's script, which comes after this one, has run.
document.addEventListener('DOMContentLoaded', () => {
  const [root, status] = [document.querySelector('#root'), document.querySelector('#status')];
  if (!root || !status) return;
  show(root).catch(() => {
    status.textContent = 'The reference could not be loaded. Reload the page to try again.';
    root.replaceChildren(status);
  });
});
