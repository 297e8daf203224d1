/** What a file's history can hold, and how each reads. */
export const FILE_ACTIONS = {
  'file.upload_started': 'Started its upload',
  'file.upload_read': 'Read its finished upload, which gives a link',
  'file.read': 'Read its details',
  'file.accessed': 'Previewed it or took a link',
  'file.downloaded': 'Took a link to download it',
  'file.served': 'Downloaded by a signed link',
  'file.served_publicly': 'Downloaded by its public link',
  'file.served_as_picture': 'A picture of it was downloaded',
  'file.served_in_zip': 'Downloaded in a ZIP',
  'file.renamed': 'Renamed',
  'file.moved': 'Moved',
  'file.published': 'Made public',
  'file.unpublished': 'Made private',
  'file.quarantined': 'Quarantined',
  'file.released': 'Released from quarantine',
  'file.deleted': 'Deleted',
} as const;
export type FileAction = keyof typeof FILE_ACTIONS;

export const FILE_HISTORY_DAYS = 90;
