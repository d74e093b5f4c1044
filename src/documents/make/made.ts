/** Reads a file of the task's folder. Throws if it is absent or outside the folder. */
export type LoadFile = (path: string) => Buffer;

export interface Made {
  bytes: Buffer;
  /** English sentences that the model can act on. */
  warnings: string[];
}
