// An application's page. It uses Uppy and its tus plugin as they come.
import Uppy from '@uppy/core';
import Tus from '@uppy/tus';

const post = (url, body) =>
  fetch(url, { method: 'POST', body: JSON.stringify(body) }).then((reply) => reply.json());

const uppy = new Uppy({ autoProceed: true }).use(Tus, { chunkSize: 1024 * 1024 });

uppy.addPreProcessor(async (ids) => {
  for (const file of uppy.getFilesByIds(ids)) {
    const session = await post('/session', { filename: file.name, contentType: file.type, size: file.size });
    uppy.setFileState(file.id, { tus: { uploadUrl: session.resumableUrl } });
    uppy.setFileMeta(file.id, { uploadId: session.uploadId });
  }
});

const output = document.querySelector('output');
uppy.on('upload-success', async (file) => {
  await post('/complete', { uploadId: file.meta.uploadId });
  output.textContent = file.meta.uploadId;
});
uppy.on('upload-error', (_file, error) => {
  output.textContent = error.message;
});

document.querySelector('input').addEventListener('change', ({ target }) => uppy.addFile(target.files[0]));
