import { expect, test } from "vitest";
import { Locales } from "../../src/base/text/locale.ts";
import { changeReviewSettings } from "../../src/board/permissions.ts";
import { delegateReview } from "../../src/board/review/delegate.ts";
import { moveDelivery } from "../../src/board/review/deliveries.ts";
import { getRound } from "../../src/board/review/rounds.ts";
import { peopleDue } from "../../src/board/review/stages.ts";
import { restoreRound, tweakWork } from "../../src/board/review/tweaks.ts";
import { approveRound, rejectRound } from "../../src/board/review/verdicts.ts";
import { standingComments } from "../../src/board/review/withdrawn.ts";
import { cancelTasks } from "../../src/board/tasks/cancel.ts";
import { rehearsalModel } from "../../src/crew/rehearsal.ts";
import { refusal, startBoard } from "./harness.ts";
import { HOST, REQUESTER } from "./open-board.ts";

const person = (id: string) => ({ kind: "person", id }) as const;

test("no handing on of a turn lets one person sign two stages", () => {
  const story = startBoard();
  const { board } = story;
  const id = story.create();
  const { chatId, requestId } = story.task(id);
  const appoint = (...stages: string[][]) =>
    changeReviewSettings(board, HOST, chatId as string, { stages, isReviewOff: false }, () => undefined);
  const hand = (from: string, to: string) => () => delegateReview(board, person(from), requestId, to);
  const due = () => peopleDue(board, getRound(board, story.lastRound()));
  appoint(["ou_lead"], ["ou_boss"]);
  story.pass(id);
  expect(hand("ou_lead", "ou_boss")).toThrow(refusal("signs_another_stage"));
  expect(hand("ou_boss", "ou_lead")).toThrow(refusal("signs_another_stage"));
  hand("ou_lead", "ou_deputy")();
  expect(hand("ou_boss", "ou_deputy")).toThrow(refusal("signs_another_stage"));
  approveRound(board, person("ou_deputy"), story.lastRound());
  hand("ou_lead", "ou_lead")();
  expect(hand("ou_boss", "ou_deputy")).toThrow(refusal("signs_another_stage"));
  expect(due()).toEqual(["ou_boss"]);
  appoint(["ou_lead"], ["ou_deputy"]);
  expect(due()).toEqual(["ou_lead"]);
});

test("going back to a version withdraws what was asked since, and going forward again brings it back", async () => {
  const story = startBoard();
  const { board } = story;
  let time = board.now();
  Object.assign(board, { now: () => time++ });
  const id = story.create();
  const asked = () =>
    standingComments(board, story.task(id)).flatMap(({ kind, body }) => (kind === "tweak" ? body : []));
  story.pass(id);
  for (const words of ["shorter", "warmer"]) {
    tweakWork(board, REQUESTER, story.lastRound(), words);
    story.pass(id);
  }
  restoreRound(board, REQUESTER, 1);
  expect(asked()).toEqual([]);
  restoreRound(board, REQUESTER, 2);
  tweakWork(board, REQUESTER, story.lastRound(), "bolder");
  expect(asked()).toEqual(["shorter", "bolder"]);

  const context = {
    board,
    task: story.task(id),
    run: {},
    workspace: { laid: [] },
    roles: { displayName: () => "", find() {} },
  };
  const rehearsed = await rehearsalModel(context as never, new Locales().get("en"))({} as never);
  expect(JSON.stringify(rehearsed).match(/shorter|warmer|bolder/g)).toEqual(["shorter", "bolder"]);
});

test.each(["waiting", "running", "in review"])("a tweak cancelled while %s leaves the delivered version", (when) => {
  const story = startBoard();
  const { board } = story;
  const id = story.create();
  story.pass(id);
  const { versionId } = story.task(id);
  approveRound(board, REQUESTER, 1);
  moveDelivery(board, 1, "sent");
  tweakWork(board, REQUESTER, 1, "shorter");
  if (when === "running") story.claim(id);
  if (when === "in review") story.pass(id);
  expect(cancelTasks(board, REQUESTER, [id]).map(({ number }) => number)).toEqual([1]);
  expect(story.task(id)).toMatchObject({ status: "done", versionId, runId: null });
  expect([story.stateOf(1), story.deliveries()]).toEqual(["approved", ["sent"]]);
  expect(rejectRound(board, REQUESTER, 1, { reason: "again", isAfterDelivery: true })).toEqual([id]);
});
