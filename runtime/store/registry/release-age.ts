import { AgentError } from "../../../base/errors.js";
import type { NpmSettings } from "../network/npm-settings.js";

const DAY_MS = 86_400_000;

export interface Verdict {
  readonly allowed: boolean;
  /** When `min-release-age` will allow it, in ISO form. `before` never will. */
  readonly eligibleAt?: string;
}

export type AgeRule = (name: string, time: string | undefined) => Verdict;

/** As in npm, a version without a publish time is allowed. */
export async function ageRule({ before, minimumDays, minReleaseAgeExclude }: NpmSettings): Promise<AgeRule> {
  if (!before) return () => ({ allowed: true });
  const { default: picomatch } = await import("picomatch");
  const isExcluded = picomatch([...minReleaseAgeExclude], { nonegate: true, noextglob: true });
  return (name, time) => {
    const published = Date.parse(time ?? "");
    if (!(published > before.getTime()) || isExcluded(name)) return { allowed: true };
    return {
      allowed: false,
      ...(minimumDays && { eligibleAt: new Date(published + minimumDays * DAY_MS).toISOString() }),
    };
  };
}

export interface Young extends Verdict {
  readonly name: string;
  readonly version: string;
  readonly time?: string;
}

export function tooYoung({ name, version, time, eligibleAt }: Young, { before, minimumDays }: NpmSettings): AgentError {
  const rule = eligibleAt
    ? `your npm setting \`min-release-age=${minimumDays}\` allows it from ${eligibleAt}`
    : `your npm setting \`before\` allows nothing after ${before?.toISOString()}`;
  return new AgentError({
    code: "VERSION_TOO_YOUNG",
    message: `${name}@${version} was published at ${time}, and ${rule}`,
    hint: `${eligibleAt ? "Wait" : "Move `before`"}, or add \`min-release-age-exclude[]=${name}\` to your own .npmrc`,
    details: { package: name, version, eligibleAt },
  });
}
