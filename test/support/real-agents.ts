import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** What a user who wants another provider would have: variables, and files in the real home. */
export interface ProviderSetup {
  readonly env: Readonly<Record<string, string>>;
  readonly files?: Readonly<Record<string, string>>;
}

export const mockKey = "dummy-model-key";
const model = "mock-model";

/** The agents that the real suite takes through a whole turn, and how each is pointed at the mock model at `url`. */
export const fullTurnAgents = {
  "claude-acp": (url: string): ProviderSetup => ({
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: mockKey, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
  }),
  "codex-acp": (url: string): ProviderSetup => ({
    env: { OPENAI_API_KEY: mockKey },
    files: {
      ".codex/config.toml": `model = "${model}"
model_provider = "mock"

[model_providers.mock]
name = "Mock"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "OPENAI_API_KEY"
`,
    },
  }),
  gemini: (url: string): ProviderSetup => ({
    // Without a model it first asks the provider to choose one.
    env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: mockKey, GEMINI_MODEL: "gemini-2.5-flash" },
    files: { ".gemini/settings.json": JSON.stringify({ privacy: { usageStatisticsEnabled: false } }) },
  }),
  "copilot-acp": (url: string): ProviderSetup => ({
    env: {
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: mockKey,
      COPILOT_MODEL: model,
      COPILOT_OFFLINE: "true",
    },
  }),
  "opencode-acp": (url: string): ProviderSetup => ({
    env: { OPENCODE_DISABLE_MODELS_FETCH: "1" },
    files: {
      ".config/opencode/opencode.json": JSON.stringify({
        model: `mock/${model}`,
        provider: {
          mock: { npm: "@ai-sdk/openai-compatible", options: { baseURL: `${url}/v1` }, models: { [model]: {} } },
        },
      }),
      ".local/share/opencode/auth.json": JSON.stringify({ mock: { type: "api", key: mockKey } }),
    },
  }),
  "pi-acp": (url: string): ProviderSetup => ({
    env: { PI_OFFLINE: "1" },
    files: {
      ".pi/agent/models.json": JSON.stringify({
        providers: {
          mock: { baseUrl: `${url}/v1`, api: "openai-completions", apiKey: mockKey, models: [{ id: model }] },
        },
      }),
    },
  }),
  "qwen-acp": (url: string): ProviderSetup => ({
    env: {
      OPENAI_BASE_URL: `${url}/v1`,
      OPENAI_API_KEY: mockKey,
      OPENAI_MODEL: model,
      QWEN_USAGE_STATISTICS_ENABLED: "false",
    },
  }),
} as const;

export type FullTurnAgent = keyof typeof fullTurnAgents;

/** Writes the user's settings into `userHome`, and returns the variables to start the CLI with. */
export function useMockModel(agent: FullTurnAgent, url: string, userHome: string): ProviderSetup["env"] {
  const { env, files = {} } = fullTurnAgents[agent](url);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(userHome, path)), { recursive: true });
    writeFileSync(join(userHome, path), content);
  }
  return env;
}

/** The agents that the real suite takes through `initialize` and `session/new` with no account, and what each answers. */
export const handshakeAgents = {
  auggie: "auth_required",
  "droid-acp": "auth_required",
  "grok-acp": "auth_required",
  "kilocode-acp": "ok",
  "minimax-acp": "auth_required",
  "omp-acp": "ok",
  "qoder-acp": "auth_required",
} as const;

/** The agents whose programs cannot be had without an account, and have stand-ins in test/stand-ins. */
export const standInAgents = ["muse-acp", "muse-native"] as const;
