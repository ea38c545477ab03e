/** The oldest Node that can run the supervisor. */
export const OLDEST_NODE = 20;
export const NODE_TOO_OLD_EXIT = 97;
export const NODE_MISSING_EXIT = 127;

const LENGTH_DIGITS = 8;

/**
 * The program for `node -e`. It reads the supervisor from stdin, or from the socket that its argument names.
 * It has no single quote, backslash, exclamation mark or newline, so it is the same text in every login shell.
 */
export const BOOTSTRAP = [
  `if(parseInt(process.versions.node)<${OLDEST_NODE})process.exit(${NODE_TOO_OLD_EXIT});`,
  'let socket=process.argv[1],input=socket?require("net").connect(socket):process.stdin,size,kandev={};',
  'input.on("readable",function load(){',
  `size=size||+input.read(${LENGTH_DIGITS});`,
  "let source=size&&input.read(size);",
  'if(source){input.off("readable",load);Function("require","exports",source)(require,kandev);',
  "kandev.supervise(input,socket?input:process.stdout,source)}})",
].join("");

/** What the bootstrap expects to read. */
export function withLength(source: Buffer): Buffer {
  return Buffer.concat([Buffer.from(String(source.length).padStart(LENGTH_DIGITS, "0")), source]);
}
