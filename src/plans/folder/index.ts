export { readForeignPlan } from "./adopt/read.ts";
export { checkPlanFolder, forgetPlanFolders, writePlanFolders } from "./follow.ts";
export { planFolderPath, planReceipt, projectPlan, receiptVerdict } from "./reports.ts";
