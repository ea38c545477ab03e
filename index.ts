/// <reference types="node" preserve="true" />
/// <reference lib="esnext.disposable" preserve="true" />
export * from "./agents/catalog.js";
export type { AgentReference } from "./agents/lookup.js";
export type { AgentDescriptor } from "./agents/schema/descriptor.js";
export type * from "./api/addons.js";
export type * from "./api/agents.js";
export type * from "./api/launching.js";
export { openRegistry, type Registry, type RegistryOptions } from "./api/registry.js";
export type * from "./api/setup.js";
export type * from "./api/versions.js";
export type { CallOptions, Context, Program, ProgressEvent } from "./base/context.js";
export { AgentError, type ErrorCode, type Failure } from "./base/errors.js";
export type { Platform } from "./base/platform.js";
export { type ContainerSettings, docker, podman } from "./runtime/executors/container/container.js";
export type * from "./runtime/executors/executor.js";
export { type KubernetesSettings, kubernetes } from "./runtime/executors/kubernetes/kubernetes.js";
export { local } from "./runtime/executors/local.js";
export type * from "./runtime/executors/plan.js";
export { type ProcessRequest, startProcess } from "./runtime/executors/process/start-process.js";
export { sandbox } from "./runtime/executors/sandbox/sandbox.js";
export { type ExecutorName, type ExecutorSettings, executorNames } from "./runtime/executors/settings.js";
export { type SshSettings, ssh } from "./runtime/executors/ssh/ssh.js";
export type { AuthStatus } from "./runtime/home/credentials/explain.js";
export type * from "./runtime/launch-options.js";
