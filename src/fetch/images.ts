import { z } from "zod";
import { pictureType } from "../base/file-types.ts";
import { download, type FetchOptions } from "./download.ts";
import { callService, endpoint } from "./service.ts";
import { rootCause } from "./transfer.ts";

export interface ImageSettings {
  /** Ends before `/images/generations`. */
  url: string;
  key: string;
  model: string;
}

const name = "The image service";
const answer = z.object({ data: z.array(z.object({ b64_json: z.string().nullish(), url: z.string().nullish() })) });

/** One picture from an OpenAI-compatible service: PNG, JPEG, WebP or GIF, as the service chooses. */
export async function generateImage(
  prompt: string,
  size: string | undefined,
  { url, key, model }: ImageSettings,
  options: FetchOptions,
): Promise<Buffer> {
  // No `response_format`: OpenAI's GPT image models refuse it.
  const body = { model, prompt, size };
  const call = {
    name,
    url: endpoint(url, "/images/generations"),
    key,
    body,
    answer,
    seconds: 180,
    proxy: options.proxy,
  };
  const [image] = (await callService(call, options.signal)).data;

  const inline = image?.b64_json || (image?.url?.startsWith("data:") && image.url);
  const bytes = inline
    ? Buffer.from(inline.replace(/^data:[^,]*,/, ""), "base64")
    : image?.url && (await collect(image.url, options));
  if (!bytes || !pictureType(bytes)) throw new Error(`${name} returned no picture.`);
  return bytes;
}

/** The link comes from outside, so it obeys the address rule and is not given the key. */
async function collect(url: string, options: FetchOptions): Promise<Buffer> {
  try {
    const { status, bytes } = await download(url, options);
    if (status >= 300) throw new Error(`HTTP ${status}`);
    return bytes;
  } catch (error) {
    options.signal.throwIfAborted();
    throw new Error(`The picture was made but could not be downloaded: ${rootCause(error).message}`);
  }
}
