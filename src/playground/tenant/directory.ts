import { z } from "zod";
import type { Texts } from "../texts.ts";
import { derivedId, randomHex } from "./ids.ts";
import type { Store, Table } from "./store.ts";

const personSchema = z.object({
  openId: z.string(),
  name: z.string(),
  /** Unset for a person of the app's own tenant. Mentions of an unlabelled bot lack the optional `mentioned_type`. */
  kind: z.enum(["outsider", "bot", "unlabelledBot"]).optional(),
});
export type Person = z.infer<typeof personSchema>;

const chatSchema = z.object({
  id: z.string(),
  name: z.string(),
  type: z.enum(["group", "p2p"]),
  /** The owner of a group, or the person in a direct chat. */
  ownerId: z.string(),
  /** Every top-level message starts a thread. */
  threads: z.boolean(),
});
export type Chat = z.infer<typeof chatSchema>;

export interface GroupOptions {
  name?: string;
  ownerId?: string;
  threads?: boolean;
}

const membershipSchema = z.enum(["invited", "removed"]);
export type Membership = z.infer<typeof membershipSchema>;

/** Who and where: the bot, the people and their chats. Everyone is in every group until they leave it. */
export class Directory {
  readonly bot: Person;
  readonly founders: [Person, Person];
  /** A third person, for trying a second stage of review or handing one on. */
  readonly manager: Person;
  readonly group: Chat;
  everyoneName: string;
  /** Whether the bot was invited to a chat or removed from it. With no entry it is a member that was never told. */
  readonly membership: Table<Membership>;
  readonly #people: Table<Person>;
  readonly #chats: Table<Chat>;
  readonly #departures: Table<true>;

  constructor(store: Store, appId: string, names: Texts["names"]) {
    this.#people = store.table("person", personSchema);
    this.#chats = store.table("chat", chatSchema);
    this.#departures = store.table("departure", z.literal(true));
    this.membership = store.table("membership", membershipSchema);
    this.everyoneName = names.everyone;
    this.bot = { openId: derivedId("ou", appId, "bot"), name: names.bot };
    // Written at every start, so that the names follow a change of language.
    this.founders = [
      this.addPerson(names.owner, derivedId("ou", appId, "owner")),
      this.addPerson(names.colleague, derivedId("ou", appId, "colleague")),
    ];
    this.manager = this.addPerson(names.manager, derivedId("ou", appId, "manager"));
    this.group = this.addGroup({ name: names.group }, derivedId("oc", appId, "group"));
  }

  /** Gives the first people and their group the names of another language, until the next start. */
  rename(names: Texts["names"]): void {
    this.founders[0].name = names.owner;
    this.founders[1].name = names.colleague;
    this.manager.name = names.manager;
    this.group.name = names.group;
    this.everyoneName = names.everyone;
  }

  addPerson(name: string, openId: string = `ou_${randomHex(32)}`, kind?: Person["kind"]): Person {
    const id = derivedId("oc", openId);
    this.#chats.set(id, { id, name: this.bot.name, type: "p2p", ownerId: openId, threads: false });
    return this.#people.set(openId, { openId, name, ...(kind && { kind }) });
  }

  addGroup(options: GroupOptions, id: string = `oc_${randomHex(32)}`): Chat {
    const { name = `${this.group.name} ${id.slice(-4)}`, ownerId = this.founders[0].openId, threads = false } = options;
    return this.#chats.set(id, { id, name, type: "group", ownerId, threads });
  }

  people(): Person[] {
    return this.#people.all();
  }

  person(openId: string): Person | undefined {
    return this.#people.get(openId);
  }

  /** A person or the bot. */
  member(openId: string): Person | undefined {
    return openId === this.bot.openId ? this.bot : this.person(openId);
  }

  chats(): Chat[] {
    return this.#chats.all();
  }

  chat(id: string): Chat | undefined {
    return this.#chats.get(id);
  }

  directChat(openId: string): Chat | undefined {
    return this.chat(derivedId("oc", openId));
  }

  leave(chatId: string, openId: string): void {
    this.#departures.set(`${chatId}/${openId}`, true);
  }

  /** Without bots, as Feishu lists them. */
  membersOf(chat: Chat): Person[] {
    return this.people().filter((person) =>
      chat.type === "p2p"
        ? person.openId === chat.ownerId
        : !isOtherBot(person) && !this.#departures.get(`${chat.id}/${person.openId}`),
    );
  }

  hasBot(chatId: string): boolean {
    return this.membership.get(chatId) !== "removed";
  }
}

export function isOtherBot(person: Person | undefined): boolean {
  return person?.kind === "bot" || person?.kind === "unlabelledBot";
}
