import { StowageError } from '../error.ts';
import type { Transport } from '../transfer/transport.ts';

/** A browser reports a file that has moved or changed as a network error. Reading it tells the two apart. */
async function explainFailure(body: Blob | undefined): Promise<StowageError> {
  try {
    await body?.slice(0, 1).arrayBuffer();
  } catch (cause) {
    const message = 'The file could not be read. It may have moved or changed, so choose it again.';
    return new StowageError('UNREADABLE_FILE', message, { cause });
  }
  const message = `The upload server could not be reached. Check the connection, and that uploads are allowed from ${location.origin}.`;
  return new StowageError('NETWORK_ERROR', message);
}

export function xhrTransport(file: Blob): Transport {
  return ({ method, url, headers, range, signal, onSent }) =>
    new Promise((resolve, reject) => {
      const xhr = new XMLHttpRequest();
      const body = range && file.slice(range.start, range.end);
      xhr.open(method, url);
      for (const [name, value] of Object.entries(headers)) xhr.setRequestHeader(name, value);
      xhr.upload.onprogress = (event) => onSent(event.loaded);
      xhr.onload = () => {
        // Asking for a header that CORS hides would log an error in the console.
        const visible = `\n${xhr.getAllResponseHeaders().toLowerCase()}`;
        resolve({
          status: xhr.status,
          text: xhr.responseText,
          header: (name) => (visible.includes(`\n${name}:`) ? xhr.getResponseHeader(name) : null),
        });
      };
      xhr.onerror = () => explainFailure(body).then(reject);
      xhr.onabort = () =>
        reject(signal.reason ?? new StowageError('NETWORK_ERROR', 'The browser stopped the upload.'));
      signal.addEventListener('abort', () => xhr.readyState !== xhr.DONE && xhr.abort());
      xhr.send(body);
    });
}
