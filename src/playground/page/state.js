/** What the page knows. Whoever changes it calls `changed`, and each part of the page draws itself again. */
export const state = {
  bot: undefined,
  people: [],
  chats: [],
  /** By chat. */
  languages: {},
  messages: new Map(),
  unread: new Set(),
  speaker: undefined,
  chat: undefined,
  quote: undefined,
};

const listeners = [];
export const onChange = (listener) => listeners.push(listener);

function changed() {
  for (const listener of listeners) listener();
}

export const messagesIn = (chat) => [...state.messages.values()].filter((message) => message.chatId === chat.id);

/** A person sees every group, and their own direct chat. */
export const visibleChats = () =>
  state.chats
    .filter((chat) => chat.type === "group" || chat.ownerId === state.speaker.openId)
    .sort((a, b) => a.type.localeCompare(b.type));

export function loadSnapshot({ bot, people, chats, languages, messages }, seat) {
  Object.assign(state, {
    bot,
    people,
    chats,
    languages,
    messages: new Map(messages.map((message) => [message.id, message])),
  });
  state.speaker = people.find((person) => person.openId === seat.speaker) ?? people[0];
  state.chat = visibleChats().find((chat) => chat.id === seat.chat) ?? visibleChats()[0];
  state.quote = state.messages.get(seat.quote);
  changed();
}

export function setLanguages(languages) {
  state.languages = languages;
  changed();
}

export function receive(message) {
  if (!state.messages.has(message.id) && message.chatId !== state.chat.id) state.unread.add(message.id);
  state.messages.set(message.id, message);
  changed();
}

export function openChat(chat) {
  if (chat !== state.chat) state.quote = undefined;
  state.chat = chat;
  for (const message of messagesIn(chat)) state.unread.delete(message.id);
  changed();
}

export function speakAs(person) {
  state.speaker = person;
  openChat(state.chat.type === "group" ? state.chat : visibleChats().find((chat) => chat.type === "p2p"));
}

export function quote(message) {
  state.quote = message;
  changed();
}
