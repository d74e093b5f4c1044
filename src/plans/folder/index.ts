export { readForeignPlan } from "./adopt/read.ts";
export { checkPlanFolder, writePlanFolders } from "./follow.ts";
export { planFolderPath, planReceipt, projectPlan, receiptVerdict } from "./reports.ts";
