import type { SentFile } from "../../board/chat-files.ts";
import type { Act } from "../../board/planner/acts.ts";
import type { Run } from "../../board/runs/runs.ts";
import type { Input } from "../../board/tasks/attachments.ts";
import type { Task } from "../../board/tasks/tasks.ts";
import type { StoredFile } from "../../store/files.ts";

/** How a run reaches its task's chat, and no other. Absent where no Feishu app is served. */
export interface ChatAccess {
  /** One line a message, oldest first. Throws what a model should be told if the talk is closed to the crew. */
  readTalk(task: Task, since: number): Promise<string[]>;
  /** For the planner's brief: the last few lines, if they are to be had. It asks nobody for anything. */
  recentTalk(task: Task): Promise<string[] | undefined>;
  /** `undefined` if its message has been recalled. */
  download(file: SentFile): Promise<StoredFile | undefined>;
  /** Absent where no inbox is served. */
  commands?: {
    /** A line for each command that may be asked for in words. */
    guide: string[];
    act(run: Run, command: string, files: Input[], signal: AbortSignal): Promise<Act>;
  };
}
