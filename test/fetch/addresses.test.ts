import { expect, test } from "vitest";
import { isPublicAddress, mayConnect } from "../../src/fetch/addresses.ts";

test.each([
  "8.8.8.8",
  "172.32.0.1",
  "100.128.0.1",
  "2400:3200::1",
  "::ffff:8.8.8.8",
  "64:ff9b::808:808",
  "2002:808:808::1",
])("%s is public", (ip) => expect(isPublicAddress(ip)).toBe(true));

test.each(
  [
    "0.0.0.0 127.0.0.1 10.1.2.3 172.31.255.255 192.168.1.1 169.254.1.1 100.64.0.1 198.18.0.1 224.0.0.1 255.255.255.255",
    ":: ::1 fe80::1 fe80::1%eth0 fd00::1 fec0::1 ff02::1 2001:db8::1 2001::1 ::7f00:1",
    "::ffff:127.0.0.1 ::ffff:a00:1 64:ff9b::a00:1 64:ff9b:1::808:808 2002:c0a8:101::1",
    "localhost 134744072 8.8.8",
  ].flatMap((line) => line.split(" ")),
)("%s is not public", (ip) => expect(isPublicAddress(ip)).toBe(false));

test.each([
  ["Wiki.corp", "10.1.2.3", true],
  ["corp", "10.1.2.3", false],
  ["10.1.2.3", "::ffff:10.1.2.3", true],
  ["10.1.2.3", "10.1.2.4", false],
  ["10.0.0.0/8", "10.1.2.3", true],
  ["10.0.0.0/16", "10.1.2.3", false],
  ["10.0.0.0/8", "fd00::1", false],
  ["fd00::/8", "fd00::1", true],
  ["[::1]", "0:0:0:0:0:0:0:1", true],
  ["10.0.0.0/99", "10.1.2.3", false],
])("allowing %s, wiki.corp at %s may be reached: %s", (entry, ip, expected) => {
  expect(mayConnect("wiki.corp.", ip, [entry])).toBe(expected);
});
