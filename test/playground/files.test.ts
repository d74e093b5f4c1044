import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { expect, test } from "vitest";
import { png, refusal, setUp } from "./harness.ts";

const MEGABYTE = 1024 * 1024;
const everyByte = Buffer.from(Array.from({ length: 256 }, (_, value) => value));

test.each([
  ["a Buffer", () => everyByte],
  ["a stream", () => Readable.from([everyByte]) as unknown as Buffer],
])("a file uploaded as %s arrives byte for byte, under its Chinese name", async (_how, file) => {
  const { feishu, client, send } = await setUp();
  const uploaded = await client.im.file.create({
    data: { file_type: "stream", file_name: "介绍 v2.bin", file: file() },
  });
  await send("file", { file_key: uploaded?.file_key });
  expect(feishu.messages()).toMatchObject([{ type: "file", file: { name: "介绍 v2.bin", bytes: everyByte } }]);
});

test("a file may be 30 MB but not more, and not empty", async () => {
  const { client } = await setUp();
  const upload = (size: number) =>
    client.im.file.create({ data: { file_type: "stream", file_name: "a", file: Buffer.alloc(size) } });
  expect((await refusal(upload(0))).code).toBe(234010);
  expect((await upload(30 * MEGABYTE))?.file_key).toMatch(/^file_/);
  expect((await refusal(upload(30 * MEGABYTE + 1))).code).toBe(234006);
  expect((await refusal(upload(33 * MEGABYTE))).code).toBe(234006);
});

test("an image must be a known format within the size and resolution limits", async () => {
  const { feishu, client, send } = await setUp();
  const upload = (image: Buffer) => client.im.image.create({ data: { image_type: "message", image } });
  const wideJpeg = Buffer.from(`ffd8ffe000040000ffc0001108${"0010"}${"2ee1"}${"00".repeat(12)}`, "hex");
  expect((await refusal(upload(Buffer.from('<svg xmlns="http://www.w3.org/2000/svg"/>')))).code).toBe(234011);
  expect((await refusal(upload(png(12_001, 1)))).code).toBe(234039);
  expect((await refusal(upload(wideJpeg))).code).toBe(234039);
  expect((await refusal(upload(Buffer.concat([png(), Buffer.alloc(10 * MEGABYTE)])))).code).toBe(234006);
  await send("image", { image_key: (await upload(png()))?.image_key });
  expect(feishu.messages()).toMatchObject([{ type: "image", file: { bytes: png() } }]);
});

test("a file message needs the bot's own upload, of a type that fits", async () => {
  const { feishu, client, send, owner } = await setUp();
  const theirs = await feishu.attach({ from: owner, name: "a.txt", bytes: everyByte });
  const video = await client.im.file.create({ data: { file_type: "mp4", file_name: "a.mp4", file: everyByte } });
  expect((await refusal(send("file", { file_key: "file_unknown" }))).code).toBe(230001);
  expect((await refusal(send("file", { file_key: theirs.content.file_key }))).code).toBe(230017);
  expect((await refusal(send("file", { file_key: video?.file_key }))).code).toBe(230055);
});

test("an attachment is downloaded through its own message, given the scope", async () => {
  const { feishu, client, owner } = await setUp();
  const file = await feishu.attach({ from: owner, name: "需求.bin", bytes: everyByte });
  const picture = await feishu.attach({ from: owner, name: "shot.png", bytes: png() });
  const download = (message_id: string, key: unknown, type: string) =>
    client.im.messageResource.get({ path: { message_id, file_key: String(key) }, params: { type } });
  expect(await buffer((await download(file.id, file.content.file_key, "file")).getReadableStream())).toEqual(everyByte);
  expect(await buffer((await download(picture.id, picture.content.image_key, "image")).getReadableStream())).toEqual(
    png(),
  );
  expect((await refusal(download(picture.id, file.content.file_key, "file"))).code).toBe(234003);
  feishu.scopes.delete("im:message:readonly");
  expect((await refusal(download(file.id, file.content.file_key, "file"))).code).toBe(99991672);
});
