import { describe, expect, test } from "vitest";
import { button, card, markdown, plain, png, reasonForm, refusal, setUp } from "./harness.ts";

const times = <T>(count: number, item: T): T[] => Array.from({ length: count }, () => item);
const columns = (...elements: object[]): object => ({ tag: "column_set", columns: [{ tag: "column", elements }] });
const nested = (depth: number): object => (depth === 0 ? markdown("deep") : columns(nested(depth - 1)));
const form = (...elements: object[]): object => ({ tag: "form", name: "outer", elements });
const submit = button("Go", { name: "go", form_action_type: "submit" });
const div = { tag: "div", text: plain("text") };
const table = { tag: "table", columns: [{ name: "n" }], rows: [{ n: 1 }] };
const markdownTable = markdown("| a |\n| - |\n| 1 |");

describe("validation", () => {
  test.each([
    ["200 elements, text objects included", card(...times(100, div))],
    ["containers five deep", card(nested(5))],
    ["five table components", card(...times(5, table))],
    ["three markdown tables", card(...times(3, markdownTable))],
    ["a form with columns in it", card(form(columns({ tag: "input", name: "a" }, submit)))],
    ["a bad image and a bad mention inside code", card(markdown("`![a](b)`\n\n```\n<at id=nobody></at>\n```"))],
  ])("accepts %s", async (_what, content) => {
    const { send } = await setUp();
    expect((await send("interactive", content)).code).toBe(0);
  });

  test.each([
    ["201 elements", card(...times(100, div), { tag: "hr" }), /11310.*element/],
    ["containers six deep", card(nested(6)), /11310.*nest/],
    ["six table components", card(...times(6, table)), /11310.*table/],
    ["four markdown tables", card(...times(4, markdownTable)), /11310.*table/],
    ["a tag of schema 1.0", card({ tag: "note", elements: [] }), /200861/],
    ["an unknown tag", card({ tag: "marquee" }), /200621.*elements\[0\]\.tag/],
    ["an unknown property", card(columns({ ...div, colour: "red" })), /200621.*columns\[0\]\.elements\[0\].*colour/],
    ["an unknown header colour", { ...card(), header: { title: plain("t"), template: "pink" } }, /200621.*template/],
    ["a card that is not shared", { ...card(), config: { update_multi: false } }, /200621.*update_multi/],
    ["a form inside a container", card(columns(reasonForm())), /200621.*top level/],
    ["a table inside a form", card(form(table, submit)), /200621.*top level/],
    ["a form with no submit button", card(form({ tag: "input", name: "a" })), /200621.*submit/],
    ["a nameless control in a form", card(form({ tag: "input" }, submit)), /200621.*needs a name/],
    ["a name used twice", card(form({ tag: "input", name: "go" }, submit)), /200621.*twice/],
    ["a submit button outside a form", card(submit), /200621.*outside a form/],
    ["an input longer than 1000", card({ tag: "input", max_length: 1001 }), /200621.*max_length/],
    ["a markdown image that is a URL", card(markdown("![logo](https://example.com/a.png)")), /200570/],
    ["an unknown image key", card({ tag: "img", img_key: "img_v3_none", alt: plain("") }), /200570/],
    ["a mention of nobody", card(markdown("**hi <at id=ou_nobody></at>**")), /100290/],
  ])("refuses %s", async (_what, content, reason) => {
    const { feishu, send } = await setUp();
    expect(await refusal(send("interactive", content))).toMatchObject({
      code: 230099,
      msg: expect.stringMatching(reason),
    });
    expect(feishu.messages()).toEqual([]);
  });

  test("@all fails a card only where the group forbids it", async () => {
    const { feishu, send } = await setUp();
    await send("interactive", card(markdown("<at id=all></at>")));
    feishu.switches.atAllAllowed = false;
    expect((await refusal(send("interactive", card(markdown("<at id=all></at>"))))).msg).toContain("100290");
    expect(feishu.messages()).toMatchObject([{ mentioned: ["all"] }]);
  });
});

describe("what a reader sees", () => {
  test("a card reads from top to bottom, and only <at> notifies", async () => {
    const { feishu, client, send, owner, colleague } = await setUp();
    const image = await client.im.image.create({ data: { image_type: "message", image: png() } });
    await send("interactive", {
      ...card(
        markdown(`<at id=${owner.openId}></at> for <person id='${colleague.openId}'></person>`),
        markdown(
          "# Head\n- <font color='red'>**one**</font>\n- <text_tag color=blue>two</text_tag>\n\n| a | b |\n|-|-|\n| 1 | 2 |",
        ),
        { tag: "img", img_key: image?.image_key, alt: plain("A chart") },
        { tag: "collapsible_panel", header: { title: plain("More") }, elements: [div] },
        columns(button("Approve")),
        reasonForm(),
      ),
      header: { title: plain("T1"), subtitle: plain("Version 2") },
    });
    expect(feishu.messages()).toMatchObject([
      {
        text: "T1\nVersion 2\n@Requester for Colleague\nHead\none\ntwo\na\tb\n1\t2\nA chart\nMore\ntext\nApprove\nWhy?\nReject",
        mentioned: [owner.openId],
        buttons: ["Approve", "Reject"],
      },
    ]);
  });

  test("entities are decoded once, and escaped or plain markup stays text", async () => {
    const { feishu, send } = await setUp();
    const escaped = markdown("&#60;at id=all&#62;&#60;/at&#62; &#42;a&#42; &#38;#60; `&#60;` <div>b</div>");
    await send("interactive", card(escaped, { tag: "div", text: plain("<at id=all></at> &#60;") }));
    expect(feishu.messages()).toMatchObject([
      { text: "<at id=all></at> *a* &#60; &#60; <div>b</div>\n<at id=all></at> &#60;", mentioned: [] },
    ]);
  });

  test("a text message interprets mentions, links and styles", async () => {
    const { feishu, send, owner } = await setUp();
    const text = `<at user_id="${owner.openId}">x</at> <b>see</b> [this](https://example.com) <at user_id="all"></at> <at user_id="ou_0">Lee</at>`;
    await send("text", { text });
    expect(feishu.messages()).toMatchObject([
      { text: "@Requester see this @Everyone @Lee", mentioned: [owner.openId, "all"] },
    ]);
  });

  test("a post needs its locale wrapper, and its md node is not inert", async () => {
    const { feishu, send, owner } = await setUp();
    const at = `<at user_id="${owner.openId}"></at>`;
    const body = {
      title: "Title",
      content: [[{ tag: "text", text: "*a*", style: ["bold"] }], [{ tag: "md", text: `*b* ${at}` }]],
    };
    expect((await refusal(send("post", body))).code).toBe(230001);
    await send("post", { zh_cn: body });
    expect(feishu.messages()).toMatchObject([{ text: "Title\n*a*\nb @Requester", mentioned: [owner.openId] }]);
  });

  test.each([false, true])("<at> in code and in a post's text node follows atInsideCode: %s", async (live) => {
    const { feishu, send } = await setUp();
    feishu.switches.atInsideCode = live;
    await send("interactive", card(markdown("```\n<at id=all></at>\n```")));
    await send("post", { en_us: { content: [[{ tag: "text", text: '<at user_id="all"></at>' }]] } });
    expect(feishu.messages().map((message) => message.mentioned)).toEqual(times(2, live ? ["all"] : []));
  });
});
