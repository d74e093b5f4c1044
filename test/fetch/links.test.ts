import { expect, test } from "vitest";
import { linkKey, linksIn } from "../../src/fetch/links.ts";

const A = "https://a.example";

test.each([
  [`见${A}/1，以及（${A}/2）。【${A}/3】`, ["/1", "/2", "/3"]],
  [`See ${A}/1. Or (${A}/2), **${A}/3**, <${A}/4>.`, ["/1", "/2", "/3", "/4"]],
  [`[甲](${A}/1)和[乙](${A}/2 "题")`, ["/1", "/2"]],
  [`[${A}/1](${A}/2) ${A}/1`, ["/1", "/2"]],
  [`[x](${A}/Go_(game)) (${A}/C_(language))`, ["/Go_(game)", "/C_(language)"]],
  [`[x](${A}/飞书（软件）) ${A}/item/云雀。`, ["/飞书（软件）", "/item/云雀"]],
  [`打开${A}即可，${A}/a.html里有，${A}/b,然后`, ["", "/a.html", "/b"]],
  [`|${A}/1|${A}/2,${A}/3[1]`, ["/1", "/2", "/3"]],
  [`${A}/?a[]=1&amp;b=2 ${A}/go?to=${A}/1`, ["/?a[]=1&b=2", `/go?to=${A}/1`]],
  ["ftp://a.example, https:// and http://...", []],
])("finds the links in %s", (text, paths) => {
  expect(linksIn(text)).toEqual(paths.map((path) => A + path));
});

test.each([
  [`${A}/a`, "http://WWW.a.example:80/a/#top"],
  [`${A}/飞书_(x)`, `${A}/%e9%a3%9e%e4%b9%a6_%28x%29`],
  [`${A}/?a=1&q=x+y`, `${A}?utm_source=feed&q=x%20y&a=1&spm=3`],
  [
    "https://mp.weixin.qq.com/s?__biz=M&mid=1&idx=1&sn=a",
    "https://mp.weixin.qq.com/s?__biz=M&mid=1&idx=1&sn=a&scene=21",
  ],
])("%s is the same page as %s", (one, other) => expect(linkKey(one)).toBe(linkKey(other)));

test.each([
  [`${A}/a`, `${A}/A`],
  [`${A}/a/b`, `${A}/a%2Fb`],
  [`${A}/?id=1`, `${A}/?id=2`],
  [`${A}/?q=%B7%C9`, `${A}/?q=%B7%CA`],
  [`${A}/#/post/1`, `${A}/#/post/2`],
  [A, `${A}:8443`],
  ["not a link", "nor this"],
])("%s is another page than %s", (one, other) => expect(linkKey(one)).not.toBe(linkKey(other)));
