import { resolve } from "node:path";
import type { Context } from "../../base/context.js";
import { AgentError } from "../../base/errors.js";
import { isDocument } from "../../base/key-path.js";
import { MAX_FILE_BYTES, parseUserJson, readUserFile } from "../../base/user-json.js";
import { download, webAddress } from "../../runtime/store/network/download.js";
import { shown } from "../../runtime/store/network/failures.js";

const MOST_ENTRIES = 2000;

/** The entries of an index, or the one of an entry's own file. None has been checked. */
export async function readEntries(given: string, context: Context): Promise<{ source: string; entries: unknown[] }> {
  const what = "the ACP registry";
  const url = /^\s*https?:\/\//i.test(given) ? webAddress(given.trim(), what) : undefined;
  const source = url ? shown(url) : resolve(context.cwd, given);
  const bytes = url
    ? await download(url.href, { what, limit: MAX_FILE_BYTES }, context)
    : readUserFile(source, "registry file");
  const data = parseUserJson(bytes, `registry file ${source}`);
  const entries = isDocument(data) ? (data.agents ?? ("id" in data && [data])) : data;
  if (!Array.isArray(entries)) {
    const message = `${source} is neither an index of the ACP registry nor one of its entries`;
    throw new AgentError({ code: "INVALID_CONFIG", message, hint: "Name a file with `agents`, or with an `id`" });
  }
  if (entries.length <= MOST_ENTRIES) return { source, entries };
  const message = `${source} has ${entries.length} entries, and the limit is ${MOST_ENTRIES}`;
  throw new AgentError({
    code: "LIMIT_EXCEEDED",
    message,
    hint: "Import the entries that you need from a shorter file",
  });
}
