import type { Context } from "../../../base/context.js";
import { quote } from "../../../base/shell-quote.js";
import type { AgentProcess, Target, TargetRequest } from "../executor.js";
import type { LaunchPlan } from "../plan.js";
import { refuseLimits } from "../refusals.js";
import { BOOTSTRAP, NODE_MISSING_EXIT, NODE_TOO_OLD_EXIT, OLDEST_NODE } from "../remote/bootstrap.js";
import { Connection } from "../remote/connection.js";
import { inspectRemotely, type Place } from "../remote/inspect.js";
import type { Route } from "../remote/route.js";
import { startRemotely } from "../remote/start.js";

/** These beat the user's configuration: the agent gets no keys, display or tickets, and our command is the one run. */
const OPTIONS = ["-a", "-x", "-k", "-e", "none", "-o", "RemoteCommand=none"];

/** Where Node may be when a login without a terminal has none on PATH. Of those that match, the last is tried first. */
const NODE_PLACES = [
  "/opt/homebrew/bin",
  "/usr/local/bin",
  "~/.local/bin",
  "~/.asdf/installs/nodejs/*/bin",
  "~/.local/share/mise/installs/node/*/bin",
  "~/.volta/tools/image/node/*/bin",
  "~/.local/share/fnm/node-versions/*/installation/bin",
  "~/.nvm/versions/node/*/bin",
];

/** Runs the bootstrap (`$0`) with the first Node that is new enough. It is written under the bootstrap's rules. */
const FIND_NODE = [
  `socket=$1; status=${NODE_MISSING_EXIT}; set --`,
  `for bin in ${NODE_PLACES.join(" ")}; do set -- "$bin/node" "$@"; done`,
  `for node in node "$@"; do command -v "$node" >/dev/null || continue`,
  `"$node" -e "$0" $socket; status=$?; [ $status = ${NODE_TOO_OLD_EXIT} ] || break; done`,
  "exit $status",
].join("; ");

/** The login shell may be csh or fish, so all that it has to understand is one command with quoted words. */
const remoteCommand = (socket = ""): string => `exec /bin/sh -c '${FIND_NODE}' '${BOOTSTRAP}' ${socket}`;

export function inspectHost(host: string, request: TargetRequest, context: Context): Promise<Target> {
  refuseLimits("ssh", request.limits, []);
  const place: Place = {
    key: `ssh ${host}`,
    site: { kind: "account" },
    route: () => sshRoute(host, context),
    nativeHint: (command) => `Log in with \`ssh ${quote(host)}\`, and install \`${command}\` there`,
  };
  return inspectRemotely(place, request, context);
}

export function startOnHost(host: string, plan: LaunchPlan, context: Context): Promise<AgentProcess> {
  return startRemotely(sshRoute(host, context), plan, context);
}

function sshRoute(host: string, context: Context): Route {
  const client = {
    argv: ["ssh", "-T", ...OPTIONS, "--", host, remoteCommand()] as const,
    target: `the host \`${host}\``,
    hints: {
      client: `Check that \`ssh ${quote(host)} true\` works`,
      node: `Install Node ${OLDEST_NODE} or newer there, so that \`ssh ${quote(host)} node --version\` finds it`,
    },
  };
  return {
    connect(greet): Promise<Connection> {
      const connection = new Connection(client, context);
      greet(connection);
      return connection.open();
    },
    // At its usual level of logging ssh reports the connection's end. The first connection has the user's forwards.
    terminalCommand: (socket, tty) => [
      "ssh",
      tty ? "-t" : "-T",
      ...OPTIONS,
      ...["-o", "LogLevel=ERROR", "-o", "ClearAllForwardings=yes", "--", host, remoteCommand(quote(socket))],
    ],
  };
}
