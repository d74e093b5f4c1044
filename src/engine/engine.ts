import type { Log } from "../base/log.ts";
import { planOf } from "../board/requests.ts";
import { continueReviewerChanges } from "../board/review/reviewer-changes.ts";
import { endOverlongRetries } from "../board/runs/failures.ts";
import { hasRetryPending } from "../board/runs/queue.ts";
import type { ChatServices } from "../chat/chat-text.ts";
import { takeCopyComments } from "../chat/cloud-docs/copy-comments.ts";
import { Identity } from "../chat/identity.ts";
import type { Command } from "../chat/language/command.ts";
import type { Messenger } from "../chat/messenger.ts";
import { postNotices } from "../chat/notices/notices.ts";
import { PagePainter } from "../chat/notices/page-pictures.ts";
import { fireSchedules } from "../chat/notices/recurring.ts";
import { sendReminders } from "../chat/notices/reminders.ts";
import { Sender } from "../chat/outbound/sender.ts";
import { chaseDeadlines } from "../chat/todos/chase.ts";
import type { CrewParts } from "../crew/attempt.ts";
import { Dispatcher } from "../crew/dispatcher.ts";
import { RunEndpoint } from "../crew/mcp/run-endpoint.ts";
import { staffWithWorkers, type Workers } from "../crew/staffing.ts";
import { Archivist } from "../crew/workspace/archive.ts";
import { recordOutcomes } from "../memory/index.ts";
import { endpointNamed } from "../models/endpoints.ts";
import { receiptVerdict, writePlanFolders } from "../plans/folder/index.ts";
import { sweepPlans, takePacedTurns } from "../plans/turns.ts";
import type { Runtime } from "../runtime.ts";
import { chatAccess } from "./chat-access.ts";
import { moveLogger } from "./log-moves.ts";
import { Pump } from "./pump.ts";

export interface EngineOptions {
  /** Without an app, only tasks that have no chat are worked on. */
  messenger?: Messenger;
  isPlayground?: boolean;
  workers?: Workers;
  /** Runs last after each commit. */
  afterCommit?: () => void;
  /** Leaves every other task waiting. */
  onlyTask?: number;
  /** Runs first after each commit, once the bot knows who it is. */
  receive?: (chat: ChatServices) => void;
  /** Those that `receive` handles. */
  commands?: Command[];
}

/** Everything that reacts to the board: the crew, the archive, and the way out to the chats. Needs the home's lock. */
export class Engine {
  readonly identity: Identity | undefined;
  readonly runEndpoint = new RunEndpoint();
  readonly #runtime: Runtime;
  readonly #dispatcher: Dispatcher;
  readonly #archivist: Archivist;
  readonly #sender: Sender | undefined;
  readonly #painter: PagePainter | undefined;
  readonly #pump: Pump;
  readonly #onPlanError: (error: unknown) => void;
  #chat: ChatServices | undefined;

  constructor(
    runtime: Runtime,
    log: Log,
    { messenger, isPlayground = false, onlyTask, receive, commands, workers, afterCommit }: EngineOptions,
  ) {
    const { board } = runtime;
    this.#runtime = runtime;
    const model = endpointNamed(runtime.config, "");
    if (model) log.info({ provider: model.provider, model: model.name, key: model.variable }, "model picked");
    const logMoves = moveLogger(board, log);
    const crew: CrewParts = { ...runtime, log, workers };
    if (messenger) {
      this.identity = new Identity(board, messenger, log);
      const sending = { ...runtime, messenger, log, appId: messenger.appId };
      this.#sender = new Sender(sending);
      this.#painter = new PagePainter(sending);
      crew.chatAccess = chatAccess({ ...runtime, messenger, services: () => this.#chat }, commands);
      crew.beforeBrief = (run, signal) => takeCopyComments(sending, run, signal);
    }
    const staffing = staffWithWorkers(
      { ...runtime, appId: messenger?.appId, isPlayground, runEndpoint: this.runEndpoint },
      workers,
    );
    this.#dispatcher = new Dispatcher(crew, (task, role) =>
      (onlyTask ?? task.id) === task.id ? staffing(task, role) : undefined,
    );
    this.#onPlanError = (err) => log.error({ err }, "a plan's turn or folder failed; the next sweep tries again");
    this.#archivist = new Archivist(runtime, (err) =>
      log.error({ err }, "could not archive a delivery; the next sweep tries again"),
    );
    const withChat =
      (step: (chat: ChatServices) => void): (() => void) =>
      (): void => {
        const bot = this.identity?.bot;
        if (bot && this.#chat?.bot !== bot) this.#chat = { ...runtime, bot };
        if (this.#chat) step(this.#chat);
      };
    this.#pump = new Pump(board.store, log, {
      urgent: {
        inbox: withChat((chat) => receive?.(chat)),
        dispatcher: () => this.#dispatcher.wake(),
        notices: withChat((chat) => postNotices(chat, log)),
        sender: () => this.#sender?.wake(),
      },
      bookkeeping: {
        archive: () => this.#archivist.archive(),
        pages: withChat((chat) => this.#painter?.look(chat)),
        stages: () => continueReviewerChanges(board),
        folders: () => writePlanFolders(runtime, this.#onPlanError),
        memory: () => recordOutcomes(board, (requestId) => receiptVerdict(runtime, planOf(board, requestId)?.id ?? 0)),
        log: () => logMoves() && this.#pump.wake(),
        watchers: () => afterCommit?.(),
      },
    });
    if (workers) workers.onChange = () => this.#pump.wake();
  }

  /** The safety net: looks at everything again, whether or not anything was announced. */
  sweep(): void {
    this.#archivist.forgetFailures();
    this.#dispatcher.lookAgain();
    this.#pump.wake();
    sweepPlans(this.#runtime, this.#onPlanError);
    this.keepTime();
  }

  /** What is due by the clock: paced turns, recurring work, reminders and deadlines. */
  keepTime(): void {
    if (endOverlongRetries(this.#runtime.board) > 0) this.#dispatcher.lookAgain();
    takePacedTurns(this.#runtime, this.#onPlanError);
    const bot = this.identity?.bot;
    if (!bot) return;
    fireSchedules({ ...this.#runtime, bot });
    sendReminders({ ...this.#runtime, bot });
    chaseDeadlines({ ...this.#runtime, bot });
  }

  /** Nothing more will happen without a person, a set time, or Feishu's recovery. */
  get isIdle(): boolean {
    const { board } = this.#runtime;

    return (
      this.#pump.isIdle &&
      this.#dispatcher.isIdle &&
      this.#archivist.isIdle &&
      (this.#painter?.isIdle ?? true) &&
      !hasRetryPending(board) &&
      (this.#sender?.isIdle ?? true)
    );
  }

  async stop(): Promise<void> {
    this.#pump.stop();
    this.identity?.stop();
    this.#painter?.stop();
    await Promise.all([this.#dispatcher.stop(), this.#archivist.stop(), this.#sender?.stop()]);
    await this.runEndpoint.close();
  }
}
