/** The most files and folders that are selected at once. Their ids fit in one JSON body. */
export const MAX_SELECTION = 20_000;
