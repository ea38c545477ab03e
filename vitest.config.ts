import { defineConfig } from "vitest/config";
import { noSkips } from "./test/support/no-skips.js";

const project = (name: string, include: string, exclude: string[], seconds: number): object => ({
  test: {
    name,
    include: [include],
    exclude,
    globalSetup: ["test/support/build.ts"],
    testTimeout: seconds * 1000,
    hookTimeout: seconds * 1000,
  },
});

export default defineConfig({
  test: {
    // Tests mostly wait for child processes.
    maxWorkers: 3,
    reporters: ["default", noSkips],
    projects: [
      project("unit", "test/**/*.test.ts", ["test/real/**", "test/slow/**"], 60),
      project("slow", "test/slow/**/*.test.ts", [], 300),
      project("real", "test/real/**/*.test.ts", [], 300),
    ],
  },
});
