import { defineJob } from "../../pool/job.ts";

/** A picture as a vision model should get it. */
export const shrinkPictureJob = defineJob(import.meta.url, {
  name: "shrink picture",
  run: async (bytes: Buffer) => (await import("./pictures.ts")).shrinkPicture(bytes),
});
