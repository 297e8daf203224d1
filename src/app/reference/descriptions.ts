/** What a route's schema cannot say, by `operationId`. A `description` on the route itself wins. */
export const DESCRIPTIONS: Record<string, string> = {
  whoami: 'Gives the permissions of the key, and the projects that it may use.',
  createUploadSession:
    'Reserves quota for one file, and gives the URLs that take its bytes. The reply holds no API key, so it may go to a browser. Sending must start within `expiresIn` seconds.',
  completeUpload:
    'Starts the checks on the stored bytes. It is 409 if there are none. Repeating it gives the same reply and does nothing more.',
  getUploadSession:
    'Poll this until the status is `COMPLETED`, `FAILED` or `CANCELLED`. Each read gives a fresh `url`.',
  cancelUploadSession: 'Only while the session is `PENDING` or `UPLOADING`; otherwise 409.',
  directUpload:
    'Creates, stores and completes in one step. Parts may come in any order. Files are taken one by one, and those before a failure stay stored. One file gives one object, and several give `files`.',
  getFile: "Gives the file's record, with the SHA-256 of its bytes.",
  getFileAccess:
    'Signs a URL that needs no key and survives a rename or move. A public file gives its public URL. Asking for a thumbnail of a file that has none is 400.',
  deleteFile: 'All its URLs stop working at once. Its bytes, name and metadata are erased within a day.',
};
