// Loaded ahead of the bot. Its wall clock runs an hour behind from the moment that its home holds this file.
const { existsSync } = require("node:fs");

const realNow = Date.now;
let behindMs = 0;
const look = () => (behindMs = existsSync("clock-set-back") ? 3_600_000 : 0);
look();
setInterval(look, 50).unref();
Date.now = () => realNow() - behindMs;
