const SIGNATURES = { png: /^89504e47/, jpg: /^ffd8ff/, gif: /^47494638/, webp: /^52494646.{8}57454250/ };

/** The extension that these bytes deserve, if they are a picture. */
export function pictureType(bytes: Buffer): keyof typeof SIGNATURES | undefined {
  const head = bytes.subarray(0, 12).toString("hex");
  return (Object.keys(SIGNATURES) as (keyof typeof SIGNATURES)[]).find((type) => SIGNATURES[type].test(head));
}

/** Going by the name, a picture of a kind that a chat can show. */
export function isPicture(name: string): boolean {
  return /\.(png|jpe?g|gif|webp)$/i.test(name);
}

export const TABLE_FILE = /\.(xls[xmb]?|et|ods|[ct]sv)$/i;

/** Of a query's saved result. */
export const RESULT_EXTENSION = ".result.json";
