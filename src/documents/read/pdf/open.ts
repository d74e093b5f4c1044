import { join } from "node:path";
import { getDocumentProxy } from "unpdf";
import { PACKAGE_ROOT } from "../../../base/paths.ts";
import { passwordProtected } from "../problems.ts";

export type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
export type Page = Awaited<ReturnType<Pdf["getPage"]>>;

/** The predefined CJK character maps and the image decoders, which unpdf lacks. The build copies them out of pdfjs-dist. */
const ASSETS = join(PACKAGE_ROOT, import.meta.url.endsWith(".ts") ? "node_modules/pdfjs-dist" : "dist");

// PDF.js needs this for every font, and Node 20 lacks it: a page's drawing would end at its first text.
if (!("transferToFixedLength" in ArrayBuffer.prototype))
  Object.defineProperty(ArrayBuffer.prototype, "transferToFixedLength", {
    value(this: ArrayBuffer, length: number): ArrayBuffer {
      return this.slice(0, length);
    },
  });

export function openPdf(
  name: string,
  bytes: Uint8Array,
  options: Parameters<typeof getDocumentProxy>[1] = {},
): Promise<Pdf> {
  const assets = { cMapUrl: join(ASSETS, "cmaps/"), cMapPacked: true, wasmUrl: join(ASSETS, "wasm/") };
  return getDocumentProxy(new Uint8Array(bytes), { ...assets, verbosity: 0, ...options }).catch((error: Error) => {
    throw error.name === "PasswordException" ? passwordProtected(name) : error;
  });
}
