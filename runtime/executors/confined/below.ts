/** `isWithin` for paths that are already normal; it is asked some thousand times in a launch. */
export function below(path: string, folder: string): boolean {
  return path === folder || folder === "/" || (path.startsWith(folder) && path[folder.length] === "/");
}
