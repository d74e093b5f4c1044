import { expect, test } from "vitest";
import { generateImage } from "../../src/fetch/images.ts";
import { json, local, PNG, type Route, send, signal, startSite } from "./site.ts";

const key = "test-key-0123456789";
const base64 = PNG.toString("base64");

async function draw(route: Route, options = local) {
  const site = await startSite({ "/v1/images/generations": route });
  const bytes = await generateImage("云雀", "1024x1024", { url: `${site.url}/v1`, key, model: "m" }, options);
  return { bytes, asked: site.asked[0] };
}

test.each([{ b64_json: base64 }, { b64_json: null, url: `data:image/png;base64,${base64}` }])(
  "a picture inside the answer is decoded",
  async (image) => {
    const { bytes, asked } = await draw(json({ data: [image] }));
    expect(bytes).toEqual(PNG);
    expect(asked?.headers.authorization).toBe(`Bearer ${key}`);
    expect(JSON.parse(asked?.body ?? "")).toEqual({ model: "m", prompt: "云雀", size: "1024x1024" });
  },
);

test("a linked picture obeys the address rule and is fetched without the key", async () => {
  const store = await startSite({ "/1.png": send(PNG, "image/png") });
  const answer = json({ data: [{ url: `${store.url}/1.png` }] });
  await expect(draw(answer, { allow: [], signal })).rejects.toThrow("private or local");
  expect((await draw(answer)).bytes).toEqual(PNG);
  expect(store.asked.map(({ headers }) => headers.authorization)).toEqual([undefined]);
});

test.each([
  ["returned no picture", json({ data: [] })],
  ["returned no picture", json({ data: [{ b64_json: "aGVsbG8=" }] })],
  ["bad size for [key]", json({ error: { message: `bad size for ${key}` } }, 400)],
])("a failure says: %s", async (message, route) => {
  await expect(draw(route)).rejects.toThrow(message);
});
