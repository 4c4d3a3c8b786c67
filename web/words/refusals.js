// The words for each code of a Refusal, in English, traditional Chinese and simplified Chinese.

/** @type {Record<string, string[]>} */
export const REFUSALS = {
  empty: ["There is no Chinese text to punctuate here.", "其中沒有可標點的漢字文本。", "其中没有可标点的汉字文本。"],
  encoding: [
    "Line {0} cannot be read in this encoding. Under Encoding, choose the row that reads well.",
    "第 {0} 行無法用此編碼讀取。請在「編碼」中選出通順的一行。",
    "第 {0} 行无法用此编码读取。请在“编码”中选出通顺的一行。",
  ],
  malformed: [
    "Line {1} is not sound {0}. Mend the file, or choose another Form.",
    "第 {1} 行不合 {0} 格式。請修正檔案，或另選「格式」。",
    "第 {1} 行不合 {0} 格式。请修正文件，或另选“格式”。",
  ],
  field: [
    "Under “CSV or JSON field”, name the one that holds the text. The file has: {*}",
    "請在「CSV 或 JSON 欄位」填入正文所在的欄位。檔案中有：{*}",
    "请在“CSV 或 JSON 字段”填入正文所在的字段。文件中有：{*}",
  ],
  notText: [
    "judou cannot read this kind of file ({0}). Save it as text, .docx or CSV, and open that.",
    "無法讀取這種檔案（{0}）。請另存為純文字、.docx 或 CSV 再開啟。",
    "无法读取这种文件（{0}）。请另存为纯文本、.docx 或 CSV 再打开。",
  ],
  damaged: [
    "The file is damaged. Save it again from the program that made it.",
    "檔案已損壞，請用原程式重新儲存。",
    "文件已损坏，请用原程序重新保存。",
  ],
  tooDeep: ["The file nests more than {0} levels deep.", "檔案的巢狀結構超過 {0} 層。", "文件的嵌套结构超过 {0} 层。"],
  tooLarge: [
    "The file holds more than {0} MiB. Split it, and open each part.",
    "檔案超過 {0} MiB，請分成幾份再開啟。",
    "文件超过 {0} MiB，请分成几份再打开。",
  ],
  tooLargeToSend: [
    "The file is larger than this server takes. Split it, and open each part.",
    "檔案超過伺服器的上限，請分成幾份再開啟。",
    "文件超过服务器的上限，请分成几份再打开。",
  ],
  notAMark: [
    "“Never use” takes only ，。、；：？！「」《》, and not {0}.",
    "「禁用標點」只能填 ，。、；：？！「」《》，不能填 {0}。",
    "“禁用标点”只能填 ，。、；：？！「」《》，不能填 {0}。",
  ],
  noStopLeft: [
    "“Never use” must leave at least one stop.",
    "「禁用標點」至少要留下一種點號。",
    "“禁用标点”至少要留下一种点号。",
  ],
  cannotSplit: [
    "The file's markup lets no paragraph end inside line {0}. Join the two again with Edit text.",
    "檔案的標記不容許在第 {0} 行內分段，請用「改字」併回。",
    "文件的标记不允许在第 {0} 行内分段，请用“改字”并回。",
  ],
  offline: [
    "judou does not answer. Your work is kept: start it again and go on.",
    "judou 沒有回應。校改已保存，重新啟動後即可繼續。",
    "judou 没有响应。校改已保存，重新启动后即可继续。",
  ],
  unsaved: [
    "This browser cannot store your work. Use Download before you leave.",
    "瀏覽器無法保存校改，離開前請先「下載」。",
    "浏览器无法保存校改，离开前请先“下载”。",
  ],
  olderTab: [
    "An older judou is open in another tab. Close that tab and reload this one.",
    "另一分頁開著舊版 judou，請關閉後重新載入本頁。",
    "另一标签页开着旧版 judou，请关闭后重新加载本页。",
  ],
  gone: ["That text is not stored in this browser.", "本瀏覽器中沒有這份文本。", "本浏览器中没有这份文本。"],
  download: [
    "The model could not be fetched. Check the connection and try again.",
    "無法下載模型，請檢查網路後再試。",
    "无法下载模型，请检查网络后再试。",
  ],
  browser: [
    "This browser is too old to run the model.",
    "此瀏覽器太舊，無法執行模型。",
    "此浏览器太旧，无法运行模型。",
  ],
  internal: [
    "judou has met a fault of its own. Please report it: {0}",
    "judou 發生內部錯誤，請回報：{0}",
    "judou 发生内部错误，请反馈：{0}",
  ],
};
