type Part = { type: string; text?: string; image_url?: { url: string } };

interface Message {
  role: string;
  content?: string | Part[] | null;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

export interface ChatRequest {
  model?: string;
  stream?: boolean;
  messages: Message[];
  tools?: { function: { name: string; description?: string; parameters?: object } }[];
}

/** Saves a picture, and returns the path by which the request names it. */
type SavePicture = (bytes: Buffer, extension: string) => string;

const heading = (title: string) => `======== ${title} ========`;

/** All that the model is given, one section for the tools and one for each message. */
export function sectionsOf({ messages, tools = [] }: ChatRequest, savePicture: SavePicture): string[] {
  const described = tools.map(
    ({ function: { name, description = "", parameters = {} } }) =>
      `--- ${name}\n${description}\n${JSON.stringify(parameters)}`,
  );
  const said = messages.map(({ role, content, tool_calls, tool_call_id }) => {
    const parts = typeof content === "string" ? [content] : (content ?? []).map((part) => show(part, savePicture));
    const calls = (tool_calls ?? []).map(({ id, function: call }) => `[${id}] ${call.name} ${call.arguments}`);
    const title = tool_call_id ? `result of ${tool_call_id}` : role;
    return [heading(title), ...parts, ...calls].filter(Boolean).join("\n");
  });
  return [`${heading("tools")}\n${described.join("\n\n") || "(none)"}`, ...said];
}

function show(part: Part, savePicture: SavePicture): string {
  if (!part.image_url) return part.text ?? JSON.stringify(part);
  const [, type, base64] = /^data:image\/(\w+)[^,]*;base64,(.*)$/s.exec(part.image_url.url) ?? [];
  return `[picture: ${base64 ? savePicture(Buffer.from(base64, "base64"), type) : part.image_url.url}]`;
}

/** `earlier` is the request that this one goes on from, so that a reader can skip what they have read. */
export function requestText(sections: string[], answerPath: string, earlier?: { name: string; length: number }) {
  const top = [
    `Answer in ${answerPath}, with text, calls or both:`,
    "  text: What you say",
    "  calls:",
    "    - tool: NAME",
    "      input: { argument: value }",
  ];
  if (earlier) {
    const line = [...top, "", "", ...sections.slice(0, earlier.length).join("\n\n").split("\n"), ""].length + 1;
    top.push(`This goes on from request ${earlier.name}. What is new starts at line ${line}.`);
  }
  return `${[top.join("\n"), ...sections].join("\n\n")}\n`;
}
