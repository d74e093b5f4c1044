import { expect, test } from "vitest";
import { checkDefinitions } from "../../src/config/check-definitions.ts";
import { Roles } from "../../src/config/roles.ts";
import { locate } from "../../src/runtime.ts";
import { call, FILE } from "../support/model-server.ts";
import { writeFiles } from "../support/shell.ts";
import { tempFolder } from "../support/temp.ts";
import { startWorld } from "../support/world.ts";

// Role and flow files that were written before the analyst was shipped.

function load(files) {
  const definitions = checkDefinitions(locate({ LARKCREW_HOME: writeFiles(tempFolder(), files) }, tempFolder()));
  return { ...definitions, roles: new Roles(definitions.roles) };
}

test.for(["分析师", "数据分析", "账房", "Analyst"])("a user's role keeps the name %s", (name) => {
  const { roles, flows, config } = load({
    "roles/market.md": `---\nnames: [${name}]\n---\nStudy the market.`,
    "flows/study.yaml": `tasks: [{ key: a, title: A, assignee: ${name} }]`,
    "config.yaml": `role_concurrency: { ${name}: 1 }`,
  });
  expect(roles.get(name).id).toBe("market");
  expect(flows.find(({ id }) => id === "study").tasks[0].assignee).toBe("market");
  expect(config.role_concurrency).toEqual({ market: 1 });
  expect(roles.get("analyst").id).toBe(name === "Analyst" ? "market" : "analyst");
});

test.for([
  ["Study the market.", "Study the market."],
  ["---\nrunner: command\ncommand: [study]\n---\n", ""],
])("a user's analyst.md of %j takes nothing from the shipped one", ([text, prompt]) => {
  const { roles } = load({ "roles/analyst.md": text, "roles/twin.md": text });
  expect(roles.get("analyst")).toEqual({ ...roles.get("twin"), id: "analyst", prompt, names: [] });
});

test("an analyst.md with only settings adjusts the shipped analyst", () => {
  const { roles } = load({ "roles/analyst.md": "---\nmodel: small\n---\n" });
  expect(roles.get("账房")).toEqual({ ...load({}).roles.get("analyst"), model: "small" });
});

test.for([
  [{}, true],
  [{ "roles/analyst.md": "Study the market." }, false],
])("with the files %j, an analyst's figures must come from queries: %s", async ([files, isTraced]) => {
  const world = await startWorld({
    prepare: (home) => writeFiles(home, files),
    script: ({ isReview, step }) =>
      !isReview && step === 0 ? call("write_file", { path: FILE, content: "市场规模为 4,317 万元。" }) : undefined,
  });
  await world.say("@bot /create 市场规模 --assignee analyst");
  await world.review();
  expect(world.model.requests.find(({ isReview }) => isReview).brief.includes("in no query result")).toBe(isTraced);
});
