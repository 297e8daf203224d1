import { postJson, uploadFile } from '/sdk/browser.js';

async function verdictOn(uploadId) {
  for (;;) {
    const response = await fetch(`/api/uploads/${uploadId}`);
    const { status, reason, message } = await response.json();
    if (status === 'ready') return;
    if (status !== 'pending') throw new Error(reason ?? message);
    await new Promise((resolve) => setTimeout(resolve, 500));
  }
}

async function send(file) {
  const row = document.querySelector('template').content.firstElementChild.cloneNode(true);
  const [name, cancel, bar, status] = row.children;
  const control = new AbortController();
  name.textContent = file.name;
  cancel.onclick = () => control.abort(new Error('Cancelled'));
  document.querySelector('ul').prepend(row);

  try {
    const { uploadId } = await uploadFile(file, {
      createSession: (declared, context) => postJson('/api/uploads', declared, context),
      complete: (session, context) => postJson(`/api/uploads/${session.uploadId}/complete`, {}, context),
      cancel: (session) => fetch(`/api/uploads/${session.uploadId}`, { method: 'DELETE' }),
      signal: control.signal,
      onProgress({ fraction }) {
        bar.value = fraction;
        status.value = `${Math.floor(fraction * 100)}%`;
      },
      onRetry({ offline }) {
        status.value = offline ? 'Waiting for a connection' : 'Trying again';
      },
    });
    cancel.remove();
    status.value = 'Checking';
    await verdictOn(uploadId);
    const link = Object.assign(document.createElement('a'), { href: `/api/uploads/${uploadId}/file` });
    link.textContent = file.name;
    name.replaceWith(link);
    status.value = 'Ready';
  } catch (error) {
    status.value = error.message;
  } finally {
    cancel.remove();
    bar.remove();
  }
}

document.querySelector('input').addEventListener('change', ({ target }) => {
  for (const file of target.files) send(file);
  target.value = '';
});
