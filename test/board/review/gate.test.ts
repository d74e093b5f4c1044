import { describe, expect, test } from "vitest";
import { approveRound, rejectRound } from "../../../src/board/review/verdicts.ts";
import { getVersion } from "../../../src/board/review/versions.ts";
import { completeRun, requestChanges } from "../../../src/board/runs/complete.ts";
import { getRun } from "../../../src/board/runs/runs.ts";
import { acceptAsItIs, unblockTask } from "../../../src/board/tasks/blocks.ts";
import { archiveTask, cancelTasks, reviveTasks } from "../../../src/board/tasks/cancel.ts";
import { commentsOf } from "../../../src/board/tasks/comments.ts";
import { linkTasks, unlinkTasks } from "../../../src/board/tasks/links.ts";
import { refusal, startBoard } from "../harness.ts";
import { AGENT, REQUESTER, workOf } from "../open-board.ts";

type Story = ReturnType<typeof startBoard>;

/** Claims the task, and returns the summaries of what its parents hand it. */
function givenTo({ board, claim }: Story, id: number): string[] {
  return getRun(board, claim(id)).inputs.parents.map((version) => getVersion(board, version).summary);
}

describe("finality", () => {
  test("a task with a live child hands on unreviewed, and stays so when the child goes and it is redone", () => {
    const { board, create, complete, pass, statuses, task, lastRound } = startBoard();
    const parent = create();
    const child = create({ parents: [parent] });
    complete(parent);
    expect(statuses(parent, child)).toEqual(["done", "ready"]);

    pass(child);
    rejectRound(board, REQUESTER, lastRound(), { reason: "wrong", taskIds: [parent] });
    cancelTasks(board, REQUESTER, [child]);
    complete(parent);
    expect(task(parent)).toMatchObject({ status: "done", isFinal: false });
  });

  test("a cancelled child does not spare its parent the review", () => {
    const { board, create, complete } = startBoard();
    const parent = create();
    cancelTasks(board, REQUESTER, [create({ parents: [parent] })]);
    expect(complete(parent)).toMatchObject({ status: "review", isFinal: true });
  });

  test("a child added in review waits for the approval, and takes the approved version", () => {
    const story = startBoard();
    const { board, create, complete, agentRejects, pass, statuses, lastRound, deliveries } = story;
    const parent = create();
    complete(parent);
    const child = create({ parents: [parent] });
    agentRejects(parent);
    pass(parent);
    expect(statuses(parent, child)).toEqual(["review", "todo"]);

    approveRound(board, REQUESTER, lastRound());
    expect(deliveries()).toEqual(["pending"]);
    expect(givenTo(story, child)).toEqual([`mended ${parent}`]);
  });

  test("a checkpoint has a round of its own and no delivery", () => {
    const { board, create, pass, statuses, lastRound, deliveries } = startBoard();
    const checkpoint = create({ isCheckpoint: true });
    const child = create({ parents: [checkpoint] });
    pass(checkpoint);
    expect(statuses(checkpoint, child)).toEqual(["review", "todo"]);
    approveRound(board, REQUESTER, lastRound());
    expect(statuses(checkpoint, child)).toEqual(["done", "ready"]);
    expect(deliveries()).toEqual([]);
  });

  test("with no chat, a task is done after the agent's review and not before", () => {
    const { create, complete, agentApproves } = startBoard({});
    const id = create();
    expect(complete(id).status).toBe("review");
    expect(agentApproves(id).status).toBe("done");
  });
});

describe("a reviewer task", () => {
  test("sends its parents back while its children wait, then hands on the mended work", () => {
    const story = startBoard();
    const { board, create, reviewerOf, complete, agentRejects, agentApproves, statuses } = story;
    const draft = create();
    const review = reviewerOf(draft);
    const revise = create({ parents: [review] });
    complete(draft);
    agentRejects(review);
    expect(statuses(draft, review, revise)).toEqual(["ready", "todo", "todo"]);
    expect(commentsOf(board, draft).at(-1)).toMatchObject({ kind: "rejection", body: "wrong" });

    complete(draft);
    agentApproves(review, "mended");
    expect(givenTo(story, revise)).toEqual(["mended"]);
  });

  test("if final, gets no second agent review, and a person's rejection goes to its parents", () => {
    const { board, create, reviewerOf, complete, agentApproves, waits, lastRound } = startBoard();
    const draft = create();
    const review = reviewerOf(draft);
    complete(draft);
    agentApproves(review);
    expect(waits(review)).toMatchObject({ kind: "approval" });
    expect(rejectRound(board, REQUESTER, lastRound(), { reason: "wrong" })).toEqual([draft]);
  });

  test("does not deliver what it rejects when its parent was unlinked during the review", () => {
    const { board, create, reviewerOf, complete, claim, deliveries } = startBoard({});
    const draft = create();
    const review = reviewerOf(draft);
    complete(draft);
    const run = claim(review);
    // Refusing either step would do as well as sending the draft back.
    try {
      unlinkTasks(board, REQUESTER, draft, review);
      requestChanges(board, AGENT, run, { reason: "wrong" }, workOf(draft, `draft ${draft}`));
    } catch (error) {
      expect(error).toMatchObject({ name: "Refusal" });
    }
    expect(deliveries()).toEqual([]);
  });
});

describe("the reviewer agent", () => {
  test("after three rejections a person chooses, and accepted work still gets its round", () => {
    const { board, create, complete, agentRejects, waits, deliveries } = startBoard();
    const id = create();
    const tryAgain = () => complete(id) && agentRejects(id).status;
    expect([tryAgain(), tryAgain(), tryAgain()]).toEqual(["ready", "ready", "blocked"]);
    unblockTask(board, REQUESTER, id);
    expect(tryAgain()).toBe("blocked");
    acceptAsItIs(board, REQUESTER, id);
    expect(waits(id)).toMatchObject({ kind: "approval" });
    expect(deliveries()).toEqual([]);
  });

  test.each(["outline", "research"] as const)("cannot undo a person's approval by naming the %s", (named) => {
    const { board, plan, complete, pass, agentRejects, lastRound } = startBoard();
    const ids = plan({
      research: {},
      outline: { parents: ["research"], isCheckpoint: true },
      article: { parents: ["outline"] },
    });
    complete(ids.research);
    pass(ids.outline);
    approveRound(board, REQUESTER, lastRound());
    complete(ids.article);
    expect(() => agentRejects(ids.article, ids[named])).toThrow(refusal("not_in_review"));
  });
});

describe("reopening", () => {
  test("takes the named task and what follows from it, and nothing else", () => {
    const { board, plan, complete, pass, statuses, lastRound } = startBoard();
    const { research, design, copy, assemble } = plan({
      research: {},
      design: { parents: ["research"] },
      copy: { parents: ["research"] },
      assemble: { parents: ["design", "copy"] },
    });
    for (const id of [research, design, copy]) complete(id);
    pass(assemble);
    rejectRound(board, REQUESTER, lastRound(), { reason: "图不对", taskIds: [design] });
    expect(statuses(research, design, copy, assemble)).toEqual(["done", "ready", "done", "todo"]);
  });

  test("fences the runs that follow, and voids their open rounds and the unsent delivery", () => {
    const { board, create, claim, pass, statuses, lastRound, stateOf, deliveries } = startBoard();
    const parent = create();
    pass(parent);
    const delivered = lastRound();
    approveRound(board, REQUESTER, delivered);
    const [running, inReview] = [create({ parents: [parent] }), create({ parents: [parent] })];
    const run = claim(running);
    pass(inReview);

    rejectRound(board, REQUESTER, delivered, { reason: "wrong", isAfterDelivery: true });
    expect(statuses(parent, running, inReview)).toEqual(["ready", "todo", "todo"]);
    expect([stateOf(lastRound()), ...deliveries()]).toEqual(["superseded", "void"]);
    expect(() => completeRun(board, AGENT, run, workOf(running, "late"))).toThrow(refusal("run_ended"));
  });
});

describe("a closed parent", () => {
  test.each([
    ["cancelled", ({ board }: Story, id: number) => cancelTasks(board, REQUESTER, [id])],
    ["archived unfinished", ({ board }: Story, id: number) => archiveTask(board, REQUESTER, id)],
  ])("if %s, releases no child until it is revived and done", (_name, close) => {
    const story = startBoard();
    const { board, create, claim, complete, statuses, waits } = story;
    const parent = create();
    const child = create({ parents: [parent] });
    close(story, parent);
    expect(waits(child)).toEqual({ kind: "abandoned_parents", taskIds: [parent] });
    expect(() => claim(child)).toThrow(refusal("wrong_status"));
    reviveTasks(board, REQUESTER, [parent]);
    complete(parent);
    expect(statuses(child)).toEqual(["ready"]);
  });

  test("if archived when done, still counts as done", () => {
    const { board, create, pass, statuses } = startBoard({});
    const parent = create();
    pass(parent);
    archiveTask(board, REQUESTER, parent);
    expect(statuses(create({ parents: [parent] }))).toEqual(["ready"]);
  });
});

describe("a plan", () => {
  test("has one round and one delivery for all its final tasks", () => {
    const { board, plan, pass, waits, rounds, lastRound, statuses, deliveries } = startBoard();
    const { a, b } = plan({ a: {}, b: {} });
    pass(a);
    expect(waits(a)).toEqual({ kind: "siblings", taskIds: [b] });
    pass(b);
    expect(rounds().map(({ files }) => files.map(({ name }) => name))).toEqual([[`T${a}.md`, `T${b}.md`]]);
    approveRound(board, REQUESTER, lastRound());
    expect([...statuses(a, b), ...deliveries()]).toEqual(["done", "done", "pending"]);
  });

  test("gets a new round without a task that is cancelled in review", () => {
    const { board, plan, pass, rounds, lastRound } = startBoard();
    const { a, b } = plan({ a: {}, b: {} });
    pass(a);
    pass(b);
    const first = lastRound();
    cancelTasks(board, REQUESTER, [b]);
    expect(rounds().at(-1)).toMatchObject({ state: "open", files: [{ taskId: a }] });
    expect(() => approveRound(board, REQUESTER, first)).toThrow(refusal("older_version"));
  });

  test("names the checkpoint that its round waits for", () => {
    const { create, plan, pass, waits } = startBoard();
    const { final, checkpoint } = plan({ final: {}, checkpoint: { isCheckpoint: true } });
    create({ parents: [checkpoint] });
    pass(final);
    pass(checkpoint);
    expect(waits(final)).toEqual({ kind: "siblings", taskIds: [checkpoint] });
  });

  test("does not wait for a task that waits for its round by way of an outsider", () => {
    const { board, create, plan, pass, waits } = startBoard();
    const { a, b } = plan({ a: {}, b: {} });
    const outsider = create();
    pass(a);
    linkTasks(board, REQUESTER, outsider, b);
    linkTasks(board, REQUESTER, a, outsider);
    expect(waits(a)).toMatchObject({ kind: "approval" });
  });

  test("and another do not wait for each other's rounds", () => {
    const { board, plan, pass, waits } = startBoard();
    const { a, b } = plan({ a: {}, b: {} });
    const { c, d } = plan({ c: {}, d: {} });
    pass(a);
    pass(c);
    linkTasks(board, REQUESTER, a, d);
    linkTasks(board, REQUESTER, c, b);
    expect([waits(a)?.kind, waits(c)?.kind]).toContain("approval");
  });
});
