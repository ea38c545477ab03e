import { AgentError } from "../../base/errors.js";
import { type Platform, platformName } from "../../base/platform.js";

const NAME = /^(linux|darwin|win32)-(x64|arm64)(?:-(glibc|musl))?(-baseline)?$/;

/** Such as `linux-x64`, which means glibc, `linux-arm64-musl`, or `linux-x64-baseline` for processors without AVX2. */
export function parsePlatform(text: string): Platform {
  const [, os, cpu, libc, baseline] = NAME.exec(text.trim().toLowerCase()) ?? [];
  if (os && cpu && (os === "linux" || !libc) && (cpu === "x64" || !baseline)) {
    return {
      os,
      cpu,
      ...(os === "linux" && { libc: libc === "musl" ? libc : "glibc" }),
      ...(baseline && { baseline: true }),
    };
  }
  throw new AgentError({
    code: "USAGE",
    message: `\`${text.slice(0, 40)}\` is not a platform`,
    hint: "Use linux, darwin or win32 with -x64 or -arm64, such as `linux-x64`, `linux-arm64-musl` or `darwin-arm64`",
  });
}

export function formatPlatform(platform: Platform): string {
  return platformName(platform) + (platform.baseline ? "-baseline" : "");
}
