import { randomUUID } from "node:crypto";

/** What the model does next: call one tool, or say something. */
export type Move = { readonly tool: string; readonly input: object } | { readonly text: string };

/** One answer in a provider's wire format, both whole and as server-sent events. */
export interface Answer {
  readonly whole: object;
  readonly events: readonly (object | string)[];
}

type Dialect = (move: Move, model: string) => Answer;

const newId = (kind: string): string => `${kind}_${randomUUID().replaceAll("-", "")}`;

const messages: Dialect = (move, model) => {
  const [opened, delta, finished] =
    "tool" in move
      ? [
          { type: "tool_use", id: newId("toolu"), name: move.tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(move.input) },
          { input: move.input },
        ]
      : [{ type: "text", text: "" }, { type: "text_delta", ...move }, move];
  const end = { stop_reason: "tool" in move ? "tool_use" : "end_turn" };
  const usage = { input_tokens: 1, output_tokens: 1 };
  const head = { type: "message", id: newId("msg"), role: "assistant", model, content: [], usage };
  return {
    whole: { ...head, ...end, content: [{ ...opened, ...finished }] },
    events: [
      { type: "message_start", message: head },
      { type: "content_block_start", index: 0, content_block: opened },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: end, usage },
      { type: "message_stop" },
    ],
  };
};

const chat: Dialect = (move, model) => {
  const call = "tool" in move && { name: move.tool, arguments: JSON.stringify(move.input) };
  const said = {
    role: "assistant",
    content: "text" in move ? move.text : null,
    ...(call && { tool_calls: [{ index: 0, type: "function", id: newId("call"), function: call }] }),
  };
  const end = { finish_reason: call ? "tool_calls" : "stop" };
  const id = newId("chat");
  const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
  const frame = (object: string, choice: object): object => ({
    id,
    object,
    model,
    usage,
    created: 0,
    choices: [{ index: 0, ...choice }],
  });
  return {
    whole: frame("chat.completion", { message: said, ...end }),
    events: [
      frame("chat.completion.chunk", { delta: said }),
      frame("chat.completion.chunk", { delta: {}, ...end }),
      "[DONE]",
    ],
  };
};

const responses: Dialect = (move, model) => {
  const place = { output_index: 0, item_id: newId("item") };
  const content =
    "tool" in move
      ? { type: "function_call", call_id: newId("call"), name: move.tool, arguments: JSON.stringify(move.input) }
      : { type: "message", role: "assistant", content: [{ type: "output_text", annotations: [], ...move }] };
  const item = { id: place.item_id, ...content };
  const head = { object: "response", id: newId("resp"), model, created_at: 0 };
  const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
  const whole = { ...head, status: "completed", output: [item], usage };
  return {
    whole,
    events: [
      { type: "response.created", response: head },
      { type: "response.output_item.added", ...place, item: { ...item, content: [] } },
      ...("text" in move ? [{ type: "response.output_text.delta", ...place, content_index: 0, delta: move.text }] : []),
      { type: "response.output_item.done", ...place, item },
      { type: "response.completed", response: whole },
    ],
  };
};

const generateContent: Dialect = (move) => {
  const parts = ["tool" in move ? { functionCall: { name: move.tool, args: move.input } } : move];
  const whole = { candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] };
  return { whole, events: [whole] };
};

/** Anthropic's, OpenAI's two and Google's, by the path that each is served at. */
export const dialects: readonly (readonly [RegExp, Dialect])[] = [
  [/\/messages$/, messages],
  [/\/chat\/completions$/, chat],
  [/\/responses$/, responses],
  [/:(streamG|g)enerateContent$/, generateContent],
];
