import { expect, test } from "vitest";
import { editsBetween, JsonFile } from "../../runtime/home/extras/json-edits.js";

const open = (text: string) => new JsonFile(Buffer.from(text), "settings.json");
const comments = (file: JsonFile) => file.bytes.toString().match(/note \d/g) ?? [];

test.each([
  "",
  "// note 1\n",
  "{ /* note 1 */ }",
  '{"list":["a"],"nested":{}}',
  '{"list":[],}',
  '{\n  "list": [\n    "a", // note 1\n  ], // note 2\n  "nested": {\n    // note 3\n  }\n  // note 4\n}',
  '/* note 1 */{\r\n\t"nested": { "mine": null } /* note 2 */ ,\r\n}',
])("edits to %j can be made and taken back, and its comments stay", (text) => {
  const [file, original] = [open(text), open(text)];
  const { list = [], nested = {} } = original.document as { list?: string[]; nested?: object };
  const wanted = { list: [...list, "b", { c: [1] }], nested: { ...nested, "a.b": { d: null } }, "": false };
  const edits = editsBetween(original.document, wanted);
  for (const edit of edits) file.apply(edit);
  expect([file.document, comments(file)]).toEqual([wanted, comments(original)]);
  for (const edit of edits.toReversed()) file.undo(edit);
  expect([file.document, comments(file)]).toEqual([original.document, comments(original)]);
});

test.each([
  ['{\n  "ours": 1,\n  // note\n  "mine": 2\n}', '{\n  // note\n  "mine": 2\n}'],
  ['{\n  "mine": 2, // note\n  "ours": 1\n}', '{\n  "mine": 2 // note\n}'],
  ['{"mine": 2, // note\n"ours": 1}', '{"mine": 2 // note\n}'],
  ['{"ours": 1,}', "{}"],
])("taking a key out of %j leaves the rest as it is", (text, rest) => {
  const file = open(text);
  file.undo({ key: ["ours"], value: 1 });
  expect(file.bytes.toString()).toBe(rest);
});
