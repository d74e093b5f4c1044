import { expect, test } from "vitest";
import { readVerdict } from "../../../src/chat/language/verdict-words.ts";

// Every phrasing here is model-written and model-labelled.
const phrasings = (table: string) => table.trim().split(/\s*[|\n]\s*/);

const FORMAL = phrasings(`
  通过 | 通过。| 通过. | 通过！👍 | 通过~ | 通过[赞] | 通过[THUMBSUP] | 通过了 | 通过吧 | 通过通过 | 审核通过 | 审批通过
  验收通过 | 确认通过 | 予以通过 | 同意通过 | 可以通过 | 批准 | 我批准了 | 核准 | 通過 | 審核通過 | 批準 | 確認通過！
  好的，通过 | 没问题，通过 | 看过了，通过 | 通过，谢谢 | 通过，辛苦了 | 不错！通过 | 通过 ✔️ | \u200b通\u200b过\u200b
  T3 通过 | 通过T3 | 通过：Ｔ３ | 通过 T–3. | T3，可以 | 通过\u3000T3 | Approve | approved. | APPROVED! | I approve | LGTM
  ｌｇｔｍ | approve #3 | Approved, thanks | LGTM, ship it | ok, approve | Great work, approved 🎉 | Approve\u00a0P2`);
const CASUAL = phrasings(`
  同意 | 我同意 | 同意发布 | 可以 | 可以的 | 可以了 | 可以发 | 可以發佈 | 可以交付 | 没问题 | 沒問題 | 没有问题 | 准了
  可以，谢谢 | Looks good | looks good to me. | Looks great, thanks! | Ship it | Good to go | accepted`);
const NEITHER = {
  negation: phrasings(`
    没通过 | 未通过 | 先别通过 | 不能通过 | 暂不通过 | 通过不了 | 還沒通過 | 不同意 | 不可以 | 不是没问题 | 我不批准 | 通过个鬼
    通过 👎 | 通过[THUMBSDOWN] | 通过❌ | not approved | don't approve | Don’t approve | can't approve | disapprove
    unapproved | no, approve | approve not | not LGTM | 不要驳回 | 别驳回 | 驳回不了 | don't reject`),
  question: phrasings(`
    通过？| 通过? | 通过吗 | 通過嗎 | 通过了吗 | 通过了没 | 通过没有 | 能通过吗 | 是否通过 | 通不通过 | 谁通过的 | 通过 T3？
    可以吗 | 可以吧 | 没问题吧 | 可以通过吧 | 同意吗 | 通过！？ | approve? | Approved?! | is it approved | LGTM?
    should I approve | 驳回了吗 | 駁回了嗎 | 驳回？| 驳回是什么意思 | 驳回按钮在哪 | 不通过吗 | reject? | Rejected by whom`),
  condition: phrasings(`
    通过，但改下标题 | 通过，不过价格要改 | 改完就通过 | 老板同意就通过 | 如果没问题就通过 | 没问题的话通过 | 通过的话告诉我
    原则上通过 | 基本通过 | 有条件通过 | 通过，前提是法务同意 | 明天再通过 | 通过可以 | 可以，但是太长 | 不通过的话会怎样
    approve if legal agrees | approved, but shorten it | approve once fixed | LGTM except the title | approved pending QA
    reject if it is late | 駁回的話要重寫嗎`),
  hesitation: phrasings(
    "通过… | 通过。。。| 通过... | 通过 T3。。。| 通过，| 通过 T3 T4 | T3 通过 T4 | 好的 | ok | 收到，没问题 | 👍",
  ),
  "another sentence": phrasings(`
    通过邮件发我 | 通过 邮件 发我 | 通过这次活动我们涨了粉 | 通过率太低 | 通過分析可以看出 | 通过T3的数据来写 | 批准文号写错了
    同意他的看法 | 可以再短点 | 可以发给我看看 | 退回政策那段写得不错 | 拒绝率是多少 | 不通过也没关系 | acceptable
    approval flow is slow | approved vendors list | rejection is fine | looks good so far`),
};
const REJECTIONS = phrasings(`
  驳回：要写上价格→要写上价格 | 驳回要写上价格→要写上价格 | 驳回 T3 价格呢？→价格呢？| T3 不通过，太长→太长 | 驳回吧，重写→重写
  駁回：價格寫錯了→價格寫錯了 | 不通過，太長→太長 | 审核不通过：缺数据→缺数据 | 不予批准，超预算→超预算 | 拒绝：跑题→跑题
  打回重写→重写 | 退回修改，ＡＢ两段太长→修改，ＡＢ两段太长 | REJECT: Too Long→Too Long | Request changes: add prices→add prices
  Reject. Too long.→Too long. | 驳回。→ | Reject.→ | 驳回一下→ | 打回去→ | 不通过审核→ | 驳回了→ | 驳回：#1 标题太长→#1 标题太长
  驳回：P2 的图不对→P2 的图不对 | 驳回：T3航站楼写错了→T3航站楼写错了 | 驳回：T3 太长→太长`);

test.for(FORMAL)("%j approves", (text) => {
  expect(readVerdict(text)).toMatchObject({ decision: "approve", isCasual: false });
});

test.for(CASUAL)("%j approves where it can mean nothing else", (text) => {
  expect(readVerdict(text)).toMatchObject({ decision: "approve", isCasual: true });
});

for (const [kind, texts] of Object.entries(NEITHER)) {
  test.for(texts)(`%j decides nothing: ${kind}`, (text) => {
    expect(readVerdict(text)?.decision ?? "unsure").toBe("unsure");
  });
}

test.for(
  phrasings("不错，就这样吧 | 就这版 | 发吧 | 过了 | 没意见 | 确认无误 | Pass | 通过邮件发我 | 可以再短点 | 驳回了吗"),
)("%j is left to the planner", (text) => {
  expect(readVerdict(text)).toBeUndefined();
});

test.for(REJECTIONS)("%j rejects, with the reason as typed", (row) => {
  const [text = "", reason] = row.split("→");
  expect(readVerdict(text)).toMatchObject({ decision: "reject", reason });
});

test("a reason keeps its lines", () => {
  expect(readVerdict("Reject: too long\n\n- cut the intro")).toMatchObject({ reason: "too long\n\n- cut the intro" });
});
