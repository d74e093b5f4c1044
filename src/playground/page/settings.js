/** What the server wrote into the page: `texts`, `starters`, `rehearsal` and `maxFileBytes`. */
export const settings = JSON.parse(document.body.dataset.settings);
export const language = document.documentElement.lang;

/** A text of the locale, with each `{name}` filled in. */
export function t(key, values = {}) {
  return settings.texts[key].replace(/\{(\w+)\}/g, (_slot, name) => values[name]);
}

export function formatSize(bytes) {
  const power = Math.min(2, Math.floor(Math.log2(bytes || 1) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${["B", "KB", "MB"][power]}`;
}

export function formatTime(time) {
  const today = new Date(time).toDateString() === new Date().toDateString();
  const day = today ? {} : { month: "short", day: "numeric" };
  return new Date(time).toLocaleString(language, { ...day, hour: "numeric", minute: "2-digit" });
}
