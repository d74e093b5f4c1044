// Loaded ahead of the bot. Its wall clock is off by the milliseconds that a file in its home holds.
const { existsSync, readFileSync } = require("node:fs");

const realNow = Date.now;
let skewMs = 0;
const look = () => (skewMs = existsSync("clock-skew") ? Number(readFileSync("clock-skew", "utf8")) || skewMs : 0);
look();
setInterval(look, 50).unref();
Date.now = () => realNow() + skewMs;
