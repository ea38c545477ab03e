/** The official Node image. Unlike the slim one it has git and a compiler, which agents reach for. */
export const DEFAULT_IMAGE = "node:24-bookworm";

/** What may name an image: nothing that a client could take for an option. */
export const IMAGE_NAME = /^\w[\w.:/@[\]-]*$/;
