// Preloaded into a Node program: records each host that it connects to or looks up, and lets only loopback through.
const dns = require("node:dns");
const { appendFileSync } = require("node:fs");
const { Socket } = require("node:net");

function admit(host) {
  appendFileSync(`${__dirname}/hosts.log`, `${host}\n`);
  if (host !== "127.0.0.1") throw new Error(`${host} is not loopback`);
}

const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat();
  if (!first.path) admit(first.host ?? (typeof second === "string" ? second : "localhost"));
  return connect.apply(this, args);
};
for (const resolver of [dns, dns.promises]) {
  const { lookup } = resolver;
  resolver.lookup = (host, ...rest) => {
    admit(host);
    return lookup(host, ...rest);
  };
}
