/** The official Node image. Unlike the slim one it has git and a compiler, which agents reach for. */
export const DEFAULT_IMAGE = "node:24-bookworm";
