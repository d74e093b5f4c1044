/**
 * Pairs of a radical and the character that it looks like. NFKC leaves the Radicals Supplement alone, and turns
 * the first one here into 戶 where simplified text has 户.
 */
const PAIRS = `⼾户 ⺁厂 ⺂乛 ⺃乚 ⺄乙 ⺅亻 ⺆冂 ⺇几 ⺈刀 ⺉刂 ⺊卜 ⺋㔾 ⺌小 ⺍小 ⺎兀 ⺏尣 ⺐尢 ⺒巳 ⺓幺 ⺔彑 ⺕彐 ⺖忄 ⺗心
  ⺘扌 ⺙攵 ⺛旡 ⺜日 ⺝月 ⺞歺 ⺠民 ⺡氵 ⺢氺 ⺣灬 ⺤爫 ⺥爫 ⺦丬 ⺧牛 ⺨犭 ⺩王 ⺫罒 ⺬示 ⺭礻 ⺮竹 ⺯糹 ⺰纟 ⺱罓
  ⺲罒 ⺶羊 ⺹耂 ⺺肀 ⺻聿 ⺼月 ⺽臼 ⺾艹 ⺿艹 ⻀艹 ⻁虎 ⻂衤 ⻃覀 ⻄西 ⻅见 ⻆角 ⻇角 ⻈讠 ⻉贝 ⻊足 ⻋车 ⻌辶 ⻍辶
  ⻎辶 ⻏阝 ⻐钅 ⻑長 ⻒镸 ⻓长 ⻔门 ⻖阝 ⻗雨 ⻘青 ⻙韦 ⻚页 ⻛风 ⻜飞 ⻝食 ⻟飠 ⻠饣 ⻢马 ⻣骨 ⻤鬼 ⻥鱼 ⻦鸟 ⻧卤
  ⻨麦 ⻩黄 ⻪黾 ⻫斉 ⻬齐 ⻭歯 ⻮齿 ⻯竜 ⻰龙 ⻱龜 ⻲亀`;
const ORDINARY = new Map(PAIRS.split(/\s+/).map((pair) => [pair.charAt(0), pair.charAt(1)]));

/** Fonts share one glyph between a radical and a character, and PDF writers often map it back to the radical. */
export function ordinaryCharacters(text: string): string {
  // NFKC on the whole text would also flatten Chinese punctuation, ① and m².
  return text.replace(/[\u2e80-\u2fdf\uf900-\ufaff]/g, (found) => ORDINARY.get(found) ?? found.normalize("NFKC"));
}
