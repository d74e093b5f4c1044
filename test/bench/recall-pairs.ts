// Model-written, not collected from real chats. Each pair is a task's title and a later request for the same kind of work.

export type Pair = [title: string, reworded: string];

/** The ranking's thresholds were set with these in view. */
export const TUNING_PAIRS: Pair[] = [
  ["写一篇小红书防晒霜种草文案", "给新款防晒霜出个小红书笔记"],
  ["调研飞书、钉钉和企业微信的定价", "对比一下钉钉和飞书的收费标准"],
  ["第三季度销售复盘报告", "把Q4的销售情况复盘一下"],
  ["起草后端工程师招聘启事", "我们要招一名后端，帮忙写JD"],
  ["年会主持词", "公司年会的主持人串场稿"],
  ["设计中秋节促销海报", "做张国庆促销活动的海报"],
  ["服务器宕机的客户致歉信", "昨晚系统宕机，写封邮件向客户道歉"],
  ["新员工入职培训手册", "给刚入职的同事准备培训材料"],
  ["修复登录页验证码不显示的问题", "验证码又刷不出来了，用户没法登录"],
  ["东南亚跨境电商市场分析", "想了解跨境电商在印尼和泰国的机会"],
  ["A轮融资商业计划书", "给投资人看的融资BP"],
  ["更新隐私政策", "App上架需要一份隐私协议"],
  ["抖音直播带货脚本", "下周直播间卖货的话术脚本"],
  ["供应商合同风险审查", "看看这份采购合同有哪些风险条款"],
  ["用户流失原因分析", "为什么最近老用户流失这么多"],
  ["团建活动方案", "部门下个月出去玩，安排一下行程"],
  ["Write release notes for the Android app", "Android 3.2 is out, we need notes on the release"],
  ["Compare Postgres and MySQL for analytics", "Should our analytics run on MySQL or Postgres?"],
  ["Cold outreach email to dentists", "Draft emails for reaching out to dental clinics"],
  ["Kubernetes 集群升级方案", "把线上 kubernetes 升级到新版本的步骤"],
  ["差旅报销制度", "出差费用怎么报销，出个规定"],
  ["新能源汽车电池技术综述", "梳理电动车动力电池的技术路线"],
  ["客服常见问题FAQ", "整理客服经常被问到的问题和回答"],
  ["官网首页改版文案", "重写我们官网的首页介绍"],
];

/** Written at the same time, and never used to change the ranking. */
export const HELD_OUT_PAIRS: Pair[] = [
  ["双十一短信营销文案", "618给会员群发的营销短信"],
  ["咖啡店选址调研", "想在杭州开咖啡馆，哪里选址合适"],
  ["绩效考核指标设计", "给运营岗定一套绩效KPI"],
  ["智能手表发布会演讲稿", "老板在手表新品发布会上的发言"],
  ["数据库备份脚本", "写个每天自动备份数据库的程序"],
  ["门店消防安全检查清单", "列一下店里消防自查要看的项目"],
  ["高新技术企业申报材料", "申请高新企业认定要交的文件"],
  ["公众号推文：春季养生", "写篇讲冬季养生的公众号文章"],
  ["会员积分体系规划", "重新设计积分兑换和会员等级规则"],
  ["仓库库存周转率分析", "库存积压严重，算算周转天数"],
  ["产品说明书翻译成日语", "把使用说明书译成日文版"],
  ["客户满意度问卷", "做个调查问卷了解客户满不满意"],
  ["校园招聘宣讲PPT", "去高校做校招宣讲用的幻灯片"],
  ["微信支付接口对接文档", "小程序怎么接入微信支付"],
  ["品牌Logo设计说明", "给新品牌画一个logo"],
  ["年度预算编制", "明年各部门要花多少钱，做个表"],
  ["Onboarding checklist for remote engineers", "What should a remote engineer do during onboarding?"],
  ["Fix flaky checkout tests", "The checkout test keeps failing at random"],
  ["Investor update for November", "Monthly letter updating our investors"],
  ["GDPR 合规评估", "我们的欧洲业务符合 GDPR 吗"],
  ["宠物食品行业竞品分析", "猫粮狗粮这类宠物食品有哪些竞争对手"],
  ["办公室搬迁通知", "告诉全员下月要搬到新办公室"],
  ["广告投放效果周报", "上周信息流广告投放的ROI怎么样"],
  ["离职面谈提纲", "员工要辞职，谈话时该问什么"],
];

/** About none of the above. Whatever a brief is given for these is noise. */
export const UNRELATED: string[] = [
  "写一篇关于敦煌壁画的科普文章",
  "帮我查一下冰岛的签证要求",
  "做一份食堂下周的菜单",
  "给羽毛球比赛排个赛程",
  "分析一下黄金价格的走势",
  "设计一个儿童绘本的故事大纲",
  "整理量子计算的入门书单",
  "给打印机写个使用指南",
  "调研阳台光伏的补贴政策",
  "Write a poem about the harbour",
  "Summarise this paper on coral reefs",
  "Plan a birthday dinner for twelve",
];
