import { type AgentReference, findAgent } from "../agents/lookup.js";
import type { CallOptions } from "../base/context.js";
import { forgetToken, storeToken } from "../runtime/home/credentials/token.js";
import type { HomeInfo, HomeOptions } from "../runtime/homes.js";
import type { Installed, InstallOptions } from "../runtime/install.js";
import type { AgentDetails, AgentStatus, StatusOptions } from "../runtime/status.js";
import type { Call } from "./call.js";

export type { AgentDetails, AgentStatus, HomeInfo, HomeOptions, Installed, InstallOptions, StatusOptions };

export interface AgentsApi {
  /** Every agent and its state. Never installs or uses the network. */
  list(options?: StatusOptions & CallOptions): Promise<AgentStatus[]>;
  show(agent: AgentReference, options?: StatusOptions & CallOptions): Promise<AgentDetails>;
  /** Puts the effective version in the store. */
  install(agent: AgentReference, options?: InstallOptions): Promise<Installed>;
  listHomes(options?: CallOptions): Promise<HomeInfo[]>;
  findHome(agent: AgentReference, options?: HomeOptions & CallOptions): Promise<HomeInfo>;
  /** Deletes one home, with its logins and sessions. Refuses one that is in use. */
  removeHome(agent: AgentReference, options?: HomeOptions & CallOptions): Promise<HomeInfo>;
  /** Keeps a long-lived token for all of the agent's homes; `null` forgets it. */
  setToken(agent: AgentReference, token: string | null, options?: CallOptions): Promise<void>;
}

export function agentsApi(call: Call): AgentsApi {
  return {
    list: (options = {}) =>
      call(options, async (context) => (await import("../runtime/status.js")).listAgents(options, context)),
    show: (agent, options = {}) =>
      call(options, async (context) => (await import("../runtime/status.js")).showAgent(agent, options, context)),
    install: (agent, options = {}) =>
      call(options, async (context) => (await import("../runtime/install.js")).install(agent, options, context)),
    listHomes: (options = {}) =>
      call(options, async (context) => (await import("../runtime/homes.js")).listHomes(context)),
    findHome: (agent, options = {}) =>
      call(options, async (context) => (await import("../runtime/homes.js")).findHome(agent, options, context)),
    removeHome: (agent, options = {}) =>
      call(options, async (context) => (await import("../runtime/homes.js")).removeHome(agent, options, context)),
    setToken: (agent, token, options = {}) =>
      call(options, async (context) => {
        const { descriptor } = await findAgent(agent, context);

        return token === null ? forgetToken(descriptor, context) : storeToken(descriptor, token, context);
      }),
  };
}
