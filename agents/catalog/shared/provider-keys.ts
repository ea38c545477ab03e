/** The keys that agents for any provider read, each with the provider's usual id in their file of logins. */
export const providerKeys: { env: string; entry: string }[] = [
  { env: "ANTHROPIC_API_KEY", entry: "anthropic" },
  { env: "OPENAI_API_KEY", entry: "openai" },
  { env: "GEMINI_API_KEY", entry: "google" },
  { env: "OPENROUTER_API_KEY", entry: "openrouter" },
  { env: "OPENCODE_API_KEY", entry: "opencode" },
  { env: "CEREBRAS_API_KEY", entry: "cerebras" },
  { env: "DEEPSEEK_API_KEY", entry: "deepseek" },
  { env: "GROQ_API_KEY", entry: "groq" },
  { env: "MINIMAX_API_KEY", entry: "minimax" },
  { env: "MISTRAL_API_KEY", entry: "mistral" },
  { env: "MOONSHOT_API_KEY", entry: "moonshotai" },
  { env: "XAI_API_KEY", entry: "xai" },
];
