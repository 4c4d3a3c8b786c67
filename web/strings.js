// The page's words in English, traditional Chinese and simplified Chinese.

const LANGUAGES = ["en", "zh-Hant", "zh-Hans"];

const STRINGS = {
  lead: [
    "Punctuate Classical Chinese, then proofread only the doubtful places.",
    "為古文斷句標點，只需校對存疑之處。",
    "为古文断句标点，只需校对存疑之处。",
  ],
  hint: ["Paste a text here, or drop a file", "在此貼上文本，或拖入檔案", "在此粘贴文本，或拖入文件"],
  punctuate: ["Punctuate", "標點", "标点"],
  choose: ["Open a file", "開啟檔案", "打开文件"],
  sample: ["Try an example", "試用範例", "试用示例"],
  options: ["Reading options", "讀取選項", "读取选项"],
  lines: ["Lines", "分行", "分行"],
  auto: ["detect", "自動判斷", "自动判断"],
  paragraph: ["a paragraph a line", "每行一段", "每行一段"],
  wrapped: ["wrapped prose", "散文折行", "散文折行"],
  verse: ["verse", "韻文", "韵文"],
  encoding: ["Encoding", "編碼", "编码"],
  field: ["CSV or JSON field", "CSV 或 JSON 欄位", "CSV 或 JSON 字段"],
  shelf: ["Your texts, kept in this browser", "存於本瀏覽器的文本", "存于本浏览器的文本"],
  remove: ["Delete", "刪除", "删除"],
  confirmRemove: ["Delete “{0}” and its corrections?", "刪除「{0}」及其校改？", "删除“{0}”及其校改？"],
  home: ["All texts", "所有文本", "所有文本"],
  new: ["New text", "新文本", "新文本"],
  language: ["Language", "語言", "语言"],
  text: ["The text", "正文", "正文"],
  vertical: ["Vertical", "直排", "竖排"],
  horizontal: ["Horizontal", "橫排", "横排"],
  keys: ["Keys", "快捷鍵", "快捷键"],
  close: ["Close", "關閉", "关闭"],
  copy: ["Copy", "複製", "复制"],
  copied: ["Copied.", "已複製。", "已复制。"],
  download: ["Download", "下載", "下载"],
  working: ["Punctuating…", "標點中…", "标点中…"],
  given: ["in your text", "原有", "原有"],
  ours: ["added", "新加", "新加"],
  pinned: ["pinned", "已定", "已定"],
  doubtful: ["doubtful", "存疑", "存疑"],
  tally: ["{0} doubtful · {1} pinned", "存疑 {0} · 已定 {1}", "存疑 {0} · 已定 {1}"],
  nothing: ["no mark", "不斷", "不断"],
  adviceStart: [
    "Press Space for the next doubtful place, or click any gap.",
    "按空白鍵跳至下一存疑處，或點選任一字間。",
    "按空格键跳至下一存疑处，或点选任一字间。",
  ],
  adviceOurs: ["{0} {1} · suggestion: {2} {3}", "{0} {1} · 建議：{2} {3}", "{0} {1} · 建议：{2} {3}"],
  adviceGiven: [
    "Your {0} looks wrong ({1}). Suggested: {2}",
    "原有 {0} 疑誤（{1}），建議：{2}",
    "原有 {0} 疑误（{1}），建议：{2}",
  ],
  advicePinned: ["Pinned: {0}", "已定：{0}", "已定：{0}"],
  earlier: ["one character earlier", "前移一字", "前移一字"],
  later: ["one character later", "後移一字", "后移一字"],
  allDone: ["No doubtful place is left.", "已無存疑之處。", "已无存疑之处。"],
  empty: ["There is no Chinese text to punctuate here.", "其中沒有可標點的漢字文本。", "其中没有可标点的汉字文本。"],
  offline: [
    "judou serve does not answer. Your work is kept: start it again and go on.",
    "judou serve 沒有回應。校改已保存，重新啟動後即可繼續。",
    "judou serve 没有响应。校改已保存，重新启动后即可继续。",
  ],
  unsaved: [
    "This browser cannot store your work. Download it before you leave.",
    "瀏覽器無法保存校改，離開前請先下載。",
    "浏览器无法保存校改，离开前请先下载。",
  ],
  clear: ["No mark", "不斷", "不断"],
  keep: ["Keep", "照準", "照准"],
  swap: ["Suggestion", "從建議", "从建议"],
  release: ["Unpin", "撤定", "撤定"],
  undo: ["Undo", "復原", "撤销"],
  redo: ["Redo", "重做", "重做"],
  previous: ["Previous", "上一處", "上一处"],
  next: ["Next", "下一處", "下一处"],
  helpNext: ["Next, previous doubtful place", "下一處、上一處存疑", "下一处、上一处存疑"],
  helpMove: ["Move by a character or a line", "逐字、逐行移動", "逐字、逐行移动"],
  helpStops: ["Set ，。、；：？！", "標 ，。、；：？！", "标 ，。、；：？！"],
  helpPairs: ["Set or remove 「 」 《 》", "加上或去掉 「 」 《 》", "加上或去掉 “ ” 《 》"],
  helpNested: ["One more quotation mark in the same gap", "同一處再加一層引號", "同一处再加一层引号"],
  helpClear: ["No mark here", "此處不加標點", "此处不加标点"],
  helpKeep: ["Keep as it is, and go on", "照準，並跳至下一處", "照准，并跳至下一处"],
  helpSwap: ["Take the suggestion", "採用建議", "采用建议"],
  helpRelease: ["Unpin: let the model decide again", "撤定，交回模型判斷", "撤定，交回模型判断"],
  helpUndo: ["Undo, redo", "復原、重做", "撤销、重做"],
};

/** The language that suits the browser's own. */
export function preferredLanguage() {
  const locale = new Intl.Locale(navigator.language).maximize();
  return locale.language === "zh" ? `zh-${locale.script === "Hant" ? "Hant" : "Hans"}` : "en";
}

/** The words for `key` in the page's language, with `values` in place of {0}, {1}... */
export function say(key, ...values) {
  const words = STRINGS[key][LANGUAGES.indexOf(document.documentElement.lang)];
  return words.replace(/\{(\d)\}/g, (_, index) => values[index]);
}

export function translatePage(language) {
  document.documentElement.lang = language;
  for (const node of document.querySelectorAll("[data-say]")) node.textContent = say(node.dataset.say);
  for (const node of document.querySelectorAll("[data-tip]")) node.ariaLabel = say(node.dataset.tip);
  for (const node of document.querySelectorAll("[data-hint]")) node.placeholder = say(node.dataset.hint);
}
