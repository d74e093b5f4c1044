import type { Command } from "../chat/language/command.ts";
import { actForSpeaker } from "../chat/planner/acting.ts";
import type { RoomParts } from "../chat/planner/room.ts";
import { ChatRoom } from "../chat/planner/room.ts";
import type { ChatAccess } from "../crew/tools/chat-access.ts";

/** Without `commands` no inbox is served, and the planner cannot act. */
export function chatAccess(parts: RoomParts, commands: Command[] | undefined): ChatAccess {
  const room = new ChatRoom(parts);
  return {
    readTalk: (task, since) => room.readTalk(task, since),
    recentTalk: (task) => room.recentTalk(task),
    download: (file) => room.download(file),
    commands: commands && {
      guide: commands.flatMap(({ name, guide, inWords }) =>
        guide === "" ? [] : `/${name}${guide.startsWith(":") ? "" : " "}${guide}${inWords === "offer" ? " *" : ""}`,
      ),
      act: (run, command, files, signal) => actForSpeaker(parts.board, parts.messenger, run, command, files, signal),
    },
  };
}
