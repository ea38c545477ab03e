import { BOOTSTRAP } from "../remote/bootstrap.js";

const PID_FILE = "/tmp/.kandev-supervisor";
const SECONDS_TO_ARRIVE = 300;

/**
 * The container's own process. What that prints is logged, so the supervisor is entered beside it, by `exec`.
 * It reaps orphans, passes SIGTERM on, and ends the pod when the supervisor has gone or never comes.
 */
export const HOLDER = [
  `trap '{ read pid <${PID_FILE} && kill $pid; } 2>/dev/null || exit 0' TERM`,
  "seconds=0",
  `until [ -s ${PID_FILE} ] || [ $seconds = ${SECONDS_TO_ARRIVE} ]; do sleep 1; seconds=$((seconds + 1)); done`,
  `read pid <${PID_FILE}`,
  "while kill -0 $pid 2>/dev/null; do sleep 1; done",
].join("\n");

export const SUPERVISOR_COMMAND = ["sh", "-c", `echo $$ >${PID_FILE} && exec node -e "$0"`, BOOTSTRAP];
