// What the page tells the user, in English, traditional Chinese and simplified Chinese.

export const MESSAGES = {
  tally: ["{0} doubtful · {1} pinned", "存疑 {0} · 已定 {1}", "存疑 {0} · 已定 {1}"],
  marking: ["{0} marked", "已標 {0}", "已标 {0}"],
  pins: ["{0} pinned", "已定 {0}", "已定 {0}"],
  edits: ["{0} edited", "改字 {0}", "改字 {0}"],
  nothing: ["no mark", "不斷", "不断"],
  earlier: ["one character earlier", "前移一字", "前移一字"],
  later: ["one character later", "後移一字", "后移一字"],
  adviceStart: [
    "Choose Next for a doubtful place, or pick any gap.",
    "按「下一處」跳至存疑處，或點選任一字間。",
    "按“下一处”跳至存疑处，或点选任一字间。",
  ],
  advicePinned: ["Pinned: {0}", "已定：{0}", "已定：{0}"],
  adviceUnsure: ["{0} {1} · the other: {2} {3}", "{0} {1} · 另一解：{2} {3}", "{0} {1} · 另一解：{2} {3}"],
  adviceAdded: [
    "Your text lacks {0} here ({1}). Suggestion: keep it",
    "原文此處缺 {0}（{1}），建議：補上",
    "原文此处缺 {0}（{1}），建议：补上",
  ],
  adviceMissing: [
    "A stop seems to be missing ({0}). Suggestion: {1}",
    "疑脫標點（{0}），建議：{1}",
    "疑脱标点（{0}），建议：{1}",
  ],
  adviceFault: [
    "Your {0} looks wrong ({1}). Suggestion: {2}",
    "原有 {0} 疑誤（{1}），建議：{2}",
    "原有 {0} 疑误（{1}），建议：{2}",
  ],
  adviceChanged: [
    "After your decision nearby, {0} became {1}",
    "因附近的校改，{0} 改為 {1}",
    "因附近的校改，{0} 改为 {1}",
  ],
  adviceDoubled: ["Two stops in one place. Suggestion: {0}", "點號重出，建議：{0}", "点号重出，建议：{0}"],
  adviceGuessed: [
    "{0} is a guess. Keep it, or set it where it belongs",
    "{0} 的位置是推測的，可照準，或在正確處再標",
    "{0} 的位置是推测的，可照准，或在正确处再标",
  ],
  adviceMismatched: [
    "{0} does not match its partner. Suggestion: {1}",
    "{0} 前後不配，建議：{1}",
    "{0} 前后不配，建议：{1}",
  ],
  adviceUnpaired: ["{0} has no partner. Suggestion: {1}", "{0} 不成對，建議：{1}", "{0} 不成对，建议：{1}"],
  adviceStray: ["{0} has no partner. Suggestion: remove it", "{0} 不成對，建議：刪去", "{0} 不成对，建议：删去"],
  adviceEdit: [
    "Characters change only while you edit the text.",
    "要先按「改字」才能改動文字。",
    "要先按“改字”才能改动文字。",
  ],
  adviceEditing: [
    "Editing: type or delete characters at the caret.",
    "改字中：可在游標處輸入或刪除文字。",
    "改字中：可在光标处输入或删除文字。",
  ],
  allDone: ["No doubtful place is left.", "已無存疑之處。", "已无存疑之处。"],
  notFound: ["Not found", "找不到", "未找到"],
  cannotSplit: ["In this kind of file, no paragraph can end here.", "這種檔案不能在此分段。", "这种文件不能在此分段。"],
  cannotErase: [
    "That belongs to the markup of the file, and cannot be deleted here.",
    "這是檔案的標記，不能在此刪除。",
    "这是文件的标记，不能在此删除。",
  ],
  otherModel: [
    "The model has changed since you last worked here, so marks that you have not pinned may differ.",
    "模型已與上次不同，未定的標點可能有變。",
    "模型已与上次不同，未定的标点可能有变。",
  ],

  loading: ["Fetching the model: {0} of {1} MB", "下載模型：{0} / {1} MB", "下载模型：{0} / {1} MB"],
  finishing: ["Marking the rest of the text first…", "先標完其餘部分…", "先标完其余部分…"],
  copied: ["Copied.", "已複製。", "已复制。"],
  notCopied: [
    "The browser would not copy. Use Download.",
    "瀏覽器不允許複製，請改用「下載」。",
    "浏览器不允许复制，请改用“下载”。",
  ],
  confirmRemove: ["Delete “{0}” and its corrections?", "刪除「{0}」及其校改？", "删除“{0}”及其校改？"],
  confirmLeave: [
    "Some of your work is not stored. Leave this text?",
    "部分校改未能保存，仍要離開？",
    "部分校改未能保存，仍要离开？",
  ],
  resumeSame: ["You have worked on “{0}” before: {1}.", "「{0}」已校改過：{1}。", "“{0}”已校改过：{1}。"],
  resumeOther: [
    "You have worked on another version of “{0}”: {1}. Resume opens that one.",
    "「{0}」的另一版本已校改過：{1}。「繼續校改」會開啟那一份。",
    "“{0}”的另一版本已校改过：{1}。“继续校改”会打开那一份。",
  ],
  others: [
    "The first file is opened. The others ({0}) are under All texts.",
    "開啟第一個檔案，其餘 {0} 個在「所有文本」中。",
    "打开第一个文件，其余 {0} 个在“所有文本”中。",
  ],
  recoded: [
    "Your decisions stay with the old encoding, under All texts.",
    "先前的校改隨原編碼保存在「所有文本」中。",
    "先前的校改随原编码保存在“所有文本”中。",
  ],
  unplaced: [
    "Decisions that have no place under these options: {0}. They are kept.",
    "有 {0} 項校改在目前的選項下無處安放，仍予保存。",
    "有 {0} 项校改在当前的选项下无处安放，仍予保存。",
  ],
  circles: [
    "This text has old circles, which are left as they are.",
    "此文已有舊式句讀，未加改動。",
    "此文已有旧式句读，未加改动。",
  ],
  remark: ["Give them modern marks", "改為新式標點", "改为新式标点"],
  removed: [
    "This text was deleted in another tab. Your next decision stores it again.",
    "此文已在另一分頁中刪除；再作校改即會重新保存。",
    "此文已在另一标签页中删除；再作校改即会重新保存。",
  ],
  storeAgain: ["Store it now", "立即保存", "立即保存"],
  away: [
    "judou now keeps its texts at {0}. These are still at localhost.",
    "judou 現在把文本存在 {0}，這裡的文本還在 localhost。",
    "judou 现在把文本存在 {0}，这里的文本还在 localhost。",
  ],
  moveHome: ["Move them there", "移過去", "移过去"],
  wordsEncoding: [
    "The list of words must be saved as UTF-8. You can also paste it.",
    "詞表須存為 UTF-8，也可直接貼上。",
    "词表须存为 UTF-8，也可直接粘贴。",
  ],
};
