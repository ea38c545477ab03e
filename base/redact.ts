export const MASK = "***";

const SHORTEST_SECRET = 6;
const SECRET_NAME = /key|token|secret|passw|credential|auth|header|cookie/i;

/** What secrets look like, for those that we were never told of. The first group is kept. */
const SHAPES = [
  /(:\/\/)[^\s/@]{1,512}(?=@)/g,
  /(\b(?:Bearer|Basic) +)[\w.~+/=-]{8,}/g,
  /(\b)(?:sk|pk|rk|xai|gsk|gh[pousr]|github_pat|glpat|npm|xox[abpr])[-_][\w-]{16,}/g,
  /(\b)(?:AIza|AKIA|ya29\.|eyJ)[\w.-]{16,}/g,
  /((?:api[_-]?key|token|secret|password)["']? {0,3}[=:] {0,3}["']?)[^\s"',;]{8,}/gi,
];

export function hasSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

/** The strings in a document that lie below a key with a secret's name. */
export function secretsIn(value: unknown, isSecret = false): string[] {
  if (typeof value === "string") return isSecret ? [value] : [];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => secretsIn(inner, isSecret || hasSecretName(key)));
}

export function redact(text: string, secrets: readonly string[] = []): string {
  const known = secrets.filter(({ length }) => length >= SHORTEST_SECRET).sort((a, b) => b.length - a.length);
  const plain = known.reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
  return SHAPES.reduce((rest, shape) => rest.replace(shape, `$1${MASK}`), plain);
}
